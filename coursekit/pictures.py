"""A figure as image files and HTML. On the site, a row of panels also gets a stacked picture for phones."""

import os
from base64 import b64encode
from copy import deepcopy
from html import escape
from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec

PIXELS_PER_INCH = 100  # as shown; the file has SHARPNESS times as many
SHARPNESS = 1.5
PHONE_WIDTH = 4.2  # inches
TALLEST_PHONE_PANEL = 3.1
MOST_STACKED_PANELS = 4
SITE_BUILD = "COURSEKIT_SITE_BUILD"  # set by the site's build, so that nobody else pays to draw twice


def shown_width(fig: Figure) -> int:
    """The figure's width on a page, in CSS pixels."""
    return round(fig.get_figwidth() * PIXELS_PER_INCH)


def picture(fig: Figure, kind: str) -> bytes:
    """The figure as the bytes of a "png" or "webp" file."""
    file, canvas, dpi = BytesIO(), fig.canvas, fig.dpi
    fig.set_dpi(PIXELS_PER_INCH * SHARPNESS)
    try:
        getattr(FigureCanvasAgg(fig), f"print_{kind}")(file)  # `savefig` would draw it twice
    finally:
        fig.set_canvas(canvas)
        fig.set_dpi(dpi)
    return file.getvalue()


def picture_html(fig: Figure, alt: str, png: bytes | None = None) -> str:
    """A <picture> element that holds its own image data: `png` if that is already drawn, else a WebP."""
    narrow = (getattr(fig, "for_phones", None) or stacked(fig)) if SITE_BUILD in os.environ else None
    source = ""
    if narrow is not None:
        data = _address(picture(narrow, "webp"), "webp")
        source = f'<source media="(max-width: 540px)" srcset="{data}" {_size(narrow)}>'
    data = _address(png, "png") if png else _address(picture(fig, "webp"), "webp")
    return f'<picture>{source}<img alt="{escape(alt)}" src="{data}" {_size(fig)}></picture>'


def stacked(fig: Figure) -> Figure | None:
    """A copy with the panels in one column, or None if it is narrow already or not a small plain grid."""
    places = {place for ax in fig.axes if (place := ax.get_subplotspec())}
    grids = {place.get_gridspec() for place in places}
    if len(grids) != 1 or fig.get_figwidth() < 1.25 * PHONE_WIDTH:
        return None
    rows, columns = grids.pop().get_geometry()
    if columns == 1 or not 2 <= len(places) <= MOST_STACKED_PANELS:
        return None

    fig = deepcopy(fig)
    panels = [(ax, place) for ax in fig.axes if (place := ax.get_subplotspec())]
    order = sorted({place.num1 for _, place in panels})
    column = GridSpec(len(order), 1, figure=fig, hspace=0.08)
    for ax, place in panels:
        ax.set_subplotspec(column[order.index(place.num1)])
        # A panel that leant on its neighbour's axis now needs its own.
        for axis, shared, side in [
            (ax.xaxis, [other.xaxis for other in ax.get_shared_x_axes().get_siblings(ax)], "labelbottom"),
            (ax.yaxis, [other.yaxis for other in ax.get_shared_y_axes().get_siblings(ax)], "labelleft"),
        ]:
            if len(shared) > 1:
                axis.set_tick_params("major", False, **{side: True})
                axis.label.set_text(axis.label.get_text() or max(other.label.get_text() for other in shared))
    height = len(order) * min(fig.get_figheight() / rows, TALLEST_PHONE_PANEL)
    for legend in list(fig.legends):
        labels = [text.get_text() for text in legend.get_texts()]
        columns = 2 if max(map(len, labels), default=0) <= 20 else 1
        fig.legends.remove(legend)
        handles = [handle for handle in legend.legend_handles if handle is not None]
        fig.legend(
            handles, labels, loc="outside lower center", ncols=columns, title=legend.get_title().get_text()
        )
        height += 0.2 * len(labels) / columns
    for text in fig.texts:
        text.set_wrap(True)
    fig.set_size_inches(PHONE_WIDTH, height)
    return fig


def _address(data: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def _size(fig: Figure) -> str:
    return f'width="{shown_width(fig)}" height="{round(fig.get_figheight() * PIXELS_PER_INCH)}"'

"""Fill a page's template. Every value is escaped unless it is already Markup."""

from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from autograder.course import Course
from autograder.files import write_whole
from autograder.reports import book, wording

TEMPLATES = Path(__file__).with_name("templates")


@lru_cache(maxsize=1024)
def _sentence(text: str) -> Markup:
    spans = wording.code_spans(text)
    return Markup().join(Markup("<code>{}</code>").format(piece) if code else piece for piece, code in spans)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(sentence=_sentence, number=wording.number, plural=wording.plural)
    return environment


def write_page(course: Course, template: str, path: Path, **values: Any) -> Path:
    page = _environment().get_template(template)
    links = {
        "section_name": partial(book.section_name, course),
        "section_url": partial(book.section_url, course),
    }
    write_whole(path, page.render(links | values, wording=wording))
    return path

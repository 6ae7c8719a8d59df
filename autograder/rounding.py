"""Round as a person does, so that the sheet, the feedback and the totals show the same figure."""

from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache


def rounded(value: float, places: int = 2) -> float:
    """Halves go up: 2.675 becomes 2.68, although the nearest float is a little under 2.675."""
    shifted = Decimal(f"{value:.9f}").scaleb(places)
    return float(shifted.to_integral_value(ROUND_HALF_UP).scaleb(-places)) + 0.0


@lru_cache(maxsize=1024)
def number(value: float, places: int = 2) -> str:
    """Rounded, with no zeros at the end of the decimals."""
    return f"{rounded(value, places):.{places + 1}f}".rstrip("0").rstrip(".")

"""Reads the times that downloads carry. Each reader gives None for what it cannot be sure of."""

import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

from autograder.lms.people import squashed, words

_MONTH_LANGUAGES = ("en", "fr", "es", "pt", "nl", "de", "it", "sv", "da", "nb", "tr", "cy")
# A file name cannot hold a colon, so 9:26 arrives as 926 or 9_26.
_BRIGHTSPACE_TIME = re.compile(
    r"(?P<date>.+)\s(?P<hour>\d{1,2})(?:[:_.]|\s?h\s?)?(?P<minute>\d\d)"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?",
    re.IGNORECASE,
)


def blackboard_time(text: str, zone: ZoneInfo) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=zone)
    except ValueError:
        return None


def brightspace_time(text: str, zone: ZoneInfo) -> datetime | None:
    """Reads `Sep 24, 2024 926 PM`, `24 septembre 2024 21h26` and the like."""
    found = _BRIGHTSPACE_TIME.fullmatch(text.strip())
    if not found:
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    parts = [part for part in words(found["date"]) if part != "de"]
    numbers = [int(part) for part in parts if part.isdecimal()]
    names = [part for part in parts if not part.isdecimal()]
    if len(numbers) == 2 and len(names) == 1 and names[0] in _months():
        year, month, day = max(numbers), _months()[names[0]], min(numbers)
    elif len(numbers) == 3 and not names and numbers[0] > 31:
        year, month, day = numbers
    else:
        return None
    try:
        return datetime(year, month, day, hour, int(found["minute"]), tzinfo=zone)
    except (ValueError, OverflowError):
        return None


def nbgrader_time(text: str, zone: ZoneInfo) -> datetime | None:
    """Reads a timestamp.txt. One that names no zone is in UTC, as nbgrader has it."""
    found = re.fullmatch(r"(\d{4}-\d\d-\d\d[ T][\d:.]+)\s*([+-][\d:]+)?([A-Z]*)", text.strip())
    if not found:
        return None
    try:
        time = datetime.fromisoformat(found[1] + (found[2] or ""))
    except ValueError:
        return None
    if time.tzinfo:
        return time
    if found[3] in ("", "Z", "UTC", "GMT"):
        return time.replace(tzinfo=UTC)
    # An abbreviation such as IST names several zones; only the course's own is trusted.
    readings = (time.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    return next((local for local in readings if local.tzname() == found[3]), None)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        squashed(name): number
        for language in reversed(_MONTH_LANGUAGES)
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }

"""Dates as people write them. What could be two different days is never guessed."""

import re
from datetime import date, datetime, timedelta

W3C = (
    r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])"
    r"(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d))?)?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES = {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONES |= {"cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "jst": 9, "kst": 9}
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? *")
_DAYS = [
    re.compile(pattern + r"(?!\d)", re.A)
    for pattern in (
        r"(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)[日일.]?",
        r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<one>\d\d?)[-/](?P<other>\d\d?)[-/](?P<year>\d{4})",
        rf"{_DAY}[ /-]?{_NAME},?[ /-]?(?P<year>\d{{4}}|\d\d(?!:))",
        rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
        r"(?P<year>\d{4})(?:[-/](?P<month>\d\d?))?$",
    )
]
_TIME = re.compile(
    r"(?:t|,? (?:at )?|_)(?P<hour>\d\d?)[:.]?(?P<minute>\d\d)(?:[:.]?(?P<second>\d\d)(?P<part>[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>[a-z]*)"
    r" ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?!\d))?",
    re.A,
)
_CTIME = re.compile(r"([a-z]{3} \d\d?) (\d\d:\d\d:\d\d.*) (\d{4})$")


def read_date(written: str, *, in_utc: bool = True) -> tuple[date, datetime] | None:
    """The calendar day as written, and the time, in UTC or as written. Without a zone it counts as UTC."""
    text = _WEEKDAY.sub("", " ".join(written[:100].lower().split()))
    text = _CTIME.sub(r"\1 \3 \2", text)
    found = next(filter(None, (pattern.match(text) for pattern in _DAYS)), None)
    try:
        day = _day(found.groupdict()) if found else None
        if not found or not day:
            return None
        return day, datetime(day.year, day.month, day.day) + _time(text[found.end() :], in_utc)
    except (ValueError, OverflowError):
        return None


def is_w3c(written: str) -> bool:
    return bool(re.fullmatch(W3C, written, re.A)) and read_date(written) is not None


def _day(parts: dict[str, str]) -> date | None:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 69 else 1900
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        return date(year, month, day) if day > 12 or day == month else None
    month = _MONTHS.index(parts["name"]) + 1 if "name" in parts else int(parts["month"] or 1)
    return date(year, month, int(parts.get("day") or 1))


def _time(text: str, in_utc: bool) -> timedelta:
    found = _TIME.match(text)
    if not found:
        return timedelta()
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    offset = timedelta(hours=_ZONES.get(found["zone"], 0))
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        offset *= -1 if found["sign"] == "-" else 1
    seconds = float((found["second"] or "0") + (found["part"] or "").replace(",", "."))
    return timedelta(hours=hour, minutes=int(found["minute"]), seconds=seconds) - offset * in_utc

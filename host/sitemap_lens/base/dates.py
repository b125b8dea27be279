"""Dates as people write them. What could be two different days is never guessed."""

import re
from contextlib import suppress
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
# As a spreadsheet writes them, in an order that depends on its country.
NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?!\d)", re.A)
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


def day_by_order(written: str) -> dict[str, date]:
    """What a date like 3/4/26 means in each order of day, month and year that makes it a day."""
    days: dict[str, date] = {}
    if found := NUMERIC.match(written):
        for order in ("dmy", "ymd") if found[2] == "." else ("dmy", "mdy", "ymd"):
            parts = dict(zip(order, found.group(1, 3, 4), strict=True))
            with suppress(ValueError):
                if len(parts["y"]) > 1:
                    days[order] = date(_year(parts["y"]), int(parts["m"]), int(parts["d"]))
    return days


def possible_days(written: str) -> set[date]:
    """Every day that the text could mean."""
    read = read_date(written)
    return {read[0]} if read else set(day_by_order(written.strip()).values())


def is_w3c(written: str) -> bool:
    return bool(re.fullmatch(W3C, written, re.A)) and read_date(written) is not None


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) < 69 else 1900)


def _day(parts: dict[str, str]) -> date | None:
    year = _year(parts["year"])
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

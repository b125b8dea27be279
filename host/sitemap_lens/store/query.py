"""What the user asks of the rows: filters and order, and their meaning in SQL."""

import re
from dataclasses import dataclass
from datetime import date
from typing import get_args

from ..base.dates import read_date
from ..base.errors import UsageError
from ..base.messages import excerpt
from ..base.terms import Change, StatusFilter
from . import sql
from .sql import bind

NOT_CHECKED = "not checked"

_CODE = "TRY_CAST(status AS INTEGER)"
_ELSEWHERE = "coalesce(canonical <> loc, false)"
_FINE = f"coalesce({_CODE} BETWEEN 200 AND 299 AND NOT noindex AND NOT {_ELSEWHERE}, false)"
_STATUS_FILTERS: dict[StatusFilter, str] = {
    "checked": "status IS NOT NULL",
    "unchecked": "status IS NULL",
    "ok": _FINE,
    "problem": f"status IS NOT NULL AND NOT {_FINE}",
    "redirect": f"{_CODE} BETWEEN 300 AND 399",
    "error": f"status IS NOT NULL AND coalesce({_CODE}, 999) >= 400",
    "noindex": "noindex",
    "canonical": _ELSEWHERE,
}
COMPARED = ("lastmod", "changefreq", "priority", "images", "alternates", "videos", "news")
STATUS_COLUMNS = ("status", "redirect", "noindex", "canonical")
SORT_KEYS = {
    "loc": "loc",
    "lastmod": "instant",
    "changefreq": "changefreq",
    "priority": sql.PRIORITY,
    **{name: sql.count(name) for name in ("images", "alternates", "videos")},
    "sitemap": "sitemap",
    **{name: name for name in (*STATUS_COLUMNS, "times_listed")},
}
# Those of a comparison.
CHANGE_KEYS = {
    **{name: name for name in ("change", "loc", "old_loc")},
    **{f"{side}_{name}": f"{side}_{name}" for side in ("old", "new") for name in COMPARED},
    **{f"{side}_sitemap": f"{side}_sitemap" for side in ("old", "new")},
    **{f"{side}_lastmod": f"{side}_instant" for side in ("old", "new")},
    **{f"{side}_priority": sql.priority(f"{side}_priority") for side in ("old", "new")},
    "lastmod": "instant",
}


@dataclass(frozen=True)
class Query:
    contains: str = ""
    since: date | None = None
    until: date | None = None
    section: str | None = None
    rule: str | None = None
    status: StatusFilter | None = None
    sort: str | None = None
    descending: bool = False
    unique: bool = False
    change: Change | None = None

    def __post_init__(self) -> None:
        if self.change is not None and self.change not in get_args(Change):
            raise UsageError(f"The change must be one of {', '.join(get_args(Change))}.")
        if self.sort is not None and self.sort not in SORT_KEYS and self.sort not in CHANGE_KEYS:
            raise UsageError(f"There is no column {excerpt(self.sort)}. Sort by {', '.join(SORT_KEYS)}.")
        if self.status is not None and self.status not in _STATUS_FILTERS:
            raise UsageError(f"The status filter must be one of {', '.join(get_args(StatusFilter))}.")

    @property
    def needs_table(self) -> bool:
        return self != Query(contains=self.contains, section=self.section)

    def matching(self, findings: str | None) -> str:
        """Every condition but the dates."""
        conditions = [_containing(self.contains)] if self.contains else []
        if self.section is not None:
            conditions.append(f"starts_with({sql.PATH} || '/', {bind(self.section + '/')})")
        if self.rule is not None:
            conditions.append(f"id IN (SELECT id FROM {findings} WHERE rule = {bind(self.rule)})")
        if self.status is not None:
            conditions.append(_STATUS_FILTERS[self.status])
        if self.change is not None:
            conditions.append(f"change = {bind(self.change)}")
        return " AND ".join(f"({condition})" for condition in conditions) or "true"

    def dated(self) -> str:
        bounds = ((">=", self.since), ("<=", self.until))
        return " AND ".join(f"day {sign} DATE '{day}'" for sign, day in bounds if day) or "true"

    def order(self) -> str:
        if self.sort is None:
            return "position"
        key = SORT_KEYS.get(self.sort) or CHANGE_KEYS[self.sort]
        return f"{key} {'DESC' if self.descending else 'ASC'} NULLS LAST, position"


def _containing(text: str) -> str:
    """Literal and caseless. Each character also matches its percent-encoded forms."""
    pattern = "(?i)" + "".join(map(_any_spelling, text))
    encoded = f"regexp_matches(loc, {bind(pattern)})"
    if text.isascii():
        encoded = f"CASE WHEN contains(loc, '%') THEN {encoded} ELSE false END"
    return f"contains(lower(loc), lower({bind(text)})) OR {encoded}"


def _any_spelling(character: str) -> str:
    cases = {character, character.lower(), character.upper(), character.upper().lower()}
    cases |= {"ς"} if "σ" in cases else set()
    encoded = sorted(case.encode(errors="replace") for case in cases if len(case) == 1)
    forms = [f"\\x{{{ord(encoded[0].decode()):x}}}", *(f"%{case.hex('%')}" for case in encoded)]
    return f"(?:{'|'.join(forms)})"


def parse_day(value: str | date | None) -> date | None:
    if value is None or isinstance(value, date):
        return value and date(value.year, value.month, value.day)
    if read := read_date(value):
        return read[0]
    doubt = " or could mean two days" if re.match(r"\s*\d\d?[-/]\d\d?[-/]", value) else ""
    raise UsageError(f"{excerpt(value)} is not a date{doubt}. Write it as YYYY-MM-DD.")


def parse_sort(value: str | None) -> tuple[str | None, bool]:
    if not value:
        return None, False
    column, _, direction = value.lower().partition(":")
    if direction not in ("", "asc", "desc"):
        raise UsageError(f"{excerpt(value)} is not an order. Write COLUMN or COLUMN:desc.")
    return "loc" if column == "url" else column, direction == "desc"

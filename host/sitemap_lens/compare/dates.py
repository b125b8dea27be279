"""Whether two dates that are written differently say the same."""

import re

from ..base.dates import possible_days, read_date

_CLOCK = re.compile(r"(?<![\d:+-])(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?(?:([ap])\.?m)?", re.I | re.A)


def _clock(written: str) -> tuple[int, int] | None:
    if found := _CLOCK.search(written):
        hour, half = int(found[1]), (found[3] or "").lower()
        return hour % 12 + 12 * (half == "p") if half else hour, int(found[2])
    return None


def same_date(old: str, new: str, old_is_table: bool, new_is_table: bool) -> bool:
    """A spreadsheet reorders a date, and drops its zone, its seconds or its whole time."""
    one, other = read_date(old), read_date(new)
    if one and other and one[1] == other[1]:
        return True
    if not possible_days(old) & possible_days(new):
        return False
    clocks = _clock(old), _clock(new)
    return (old_is_table and clocks[0] in (None, clocks[1])) or (
        new_is_table and clocks[1] in (None, clocks[0])
    )

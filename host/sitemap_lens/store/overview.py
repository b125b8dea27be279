"""What a set of rows holds: totals, sections by path, and last-modified dates."""

from collections import Counter
from datetime import date, timedelta

from ..base.cancel import Cancel
from ..base.results import Bar, Overview, Section
from . import sql
from .sql import bind
from .view import View

_MAX_BARS = 36


def overview(view: View, cancel: Cancel) -> Overview:
    rows, ask = view.shown(cancel), view.database.query
    items = ", ".join(f"coalesce(sum({sql.count(name)}), 0)" for name in ("images", "alternates", "videos"))
    totals = f"count(*), count(DISTINCT md5_number(loc)), count(*) - count(day), {items}, count(news)"
    urls, unique, undated, images, alternates, videos, news = ask(f"SELECT {totals} FROM {rows}", cancel)[0]
    days = ask(f"SELECT day, count(*) FROM {rows} WHERE day IS NOT NULL GROUP BY day ORDER BY day", cancel)
    return Overview(urls, unique, undated, images, alternates, videos, news, _bars(dict(days)))


def _bars(days: dict[date, int]) -> list[Bar]:
    """By day, month or year: the finest that fits. Years without a row are left out."""
    if not days:
        return []
    first, last = min(days), max(days)
    if (last - first).days < _MAX_BARS:
        span = (first + timedelta(n) for n in range((last - first).days + 1))
        return [Bar(day.isoformat(), day, day, days.get(day, 0)) for day in span]
    months: Counter[int] = Counter()
    years: Counter[int] = Counter()
    for day, urls in days.items():
        months[day.year * 12 + day.month - 1] += urls
        years[day.year] += urls
    if max(months) - min(months) >= _MAX_BARS:
        return [Bar(str(year), date(year, 1, 1), date(year, 12, 31), years[year]) for year in sorted(years)]
    from calendar import monthrange

    starts = {n: date(n // 12, n % 12 + 1, 1) for n in range(min(months), max(months) + 1)}
    return [
        Bar(day.isoformat()[:7], day, day.replace(day=monthrange(day.year, day.month)[1]), months[n])
        for n, day in starts.items()
    ]


def sections(view: View, parent: str | None, limit: int, cancel: Cancel) -> tuple[list[Section], int]:
    """The sections directly under `parent`, largest first, and how many are left out.

    Under None stand the hosts.
    """
    prefix = "" if parent is None else parent + "/"
    found = view.database.query(
        f"""
        SELECT name, count(*) AS urls, bool_or(strlen(rest) > strlen(name) + 1), count(*) OVER ()
        FROM (
            SELECT substr(path, {len(prefix) + 1}) AS rest, split_part(rest, '/', 1) AS name
            FROM (SELECT {sql.PATH} AS path FROM {view.shown(cancel)})
            WHERE starts_with(path, {bind(prefix)})
        )
        WHERE rest <> '' GROUP BY name ORDER BY urls DESC, name LIMIT {bind(limit)}
        """,
        cancel,
    )
    listed = [Section(prefix + name, urls, deeper) for name, urls, deeper, _ in found]
    return listed, found[0][3] - len(found) if found else 0

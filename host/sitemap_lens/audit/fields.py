"""Rules about lastmod, changefreq and priority."""

from collections.abc import Iterator

from ..base.dates import W3C
from ..base.terms import FREQUENCIES
from .rule import Context, Found, quoted, rule, select

UNIFORM_ROWS = 50  # in a smaller file, one date on every row may well be true
_IGNORED = "Google ignores this field, so it can also be left out."


@rule(
    "invalid-lastmod",
    "error",
    "PS",
    "Not a W3C date",
    "Write a real date like 2026-03-14, or a time with its zone like 2026-03-14T16:05:00+01:00.",
)
def invalid_lastmod(context: Context) -> Iterator[Found | str]:
    yield from context.noted("empty-lastmod")
    # Feeds have date formats of their own.
    where = (
        f"NOT is_feed AND lastmod IS NOT NULL AND (day IS NULL OR NOT regexp_full_match(lastmod, '{W3C}'))"
    )
    yield select(context.entries, where, f"{quoted('lastmod')} || ' is not a valid W3C date.'", "'lastmod'")


@rule(
    "future-lastmod",
    "warning",
    "H",
    "Last modified in the future",
    "Write the time of the last real change, and check the server's clock and time zone.",
)
def future_lastmod(context: Context) -> Iterator[str]:
    # Without a zone, a date may be up to 14 hours ahead of UTC; with one, allow for a clock's drift.
    zoned = r"regexp_matches(lastmod, '\d:\d\d.*(Z|[+-]\d\d:?\d\d|GMT|UTC)$')"
    slack = f"CASE WHEN {zoned} THEN INTERVAL 5 MINUTE ELSE INTERVAL 14 HOUR END"
    rows = f"(SELECT * FROM {context.entries} WHERE instant > fetched_at)"
    message = f"{quoted('lastmod')} || ' is later than the time at which the file was retrieved.'"
    yield select(rows, f"instant > fetched_at + {slack}", message, "'lastmod'")


@rule(
    "uniform-lastmod",
    "note",
    "HG",
    f"One date on every row of a file of {UNIFORM_ROWS} or more",
    "It is probably the time of the build. Write each page's own date, or leave it out.",
)
def uniform_lastmod(context: Context) -> Iterator[str]:
    uniform = f"""(
        SELECT min(id) AS id, count(*) AS rows FROM {context.pages} GROUP BY rank
        HAVING rows >= {UNIFORM_ROWS} AND count(instant) = rows AND min(instant) = max(instant)
    )"""
    message = f"format('All {{:,}} rows of the file have the date ', rows) || {quoted('lastmod')} || '.'"
    yield select(f"{context.pages} JOIN {uniform} USING (id)", "true", message, "'lastmod'")


@rule(
    "invalid-changefreq",
    "error",
    "P",
    "Not a known change frequency",
    f"Write always, hourly, daily, weekly, monthly, yearly or never. {_IGNORED}",
)
def invalid_changefreq(context: Context) -> Iterator[Found | str]:
    yield from context.noted("empty-changefreq")
    where = f"NOT regexp_full_match(changefreq, '{'|'.join(FREQUENCIES)}')"
    yield select(
        context.pages, where, f"{quoted('changefreq')} || ' is not a change frequency.'", "'changefreq'"
    )


@rule(
    "invalid-priority",
    "error",
    "PG",
    "Priority is not from 0.0 to 1.0",
    f"Write a decimal from 0.0 to 1.0, with a point. {_IGNORED}",
)
def invalid_priority(context: Context) -> Iterator[Found | str]:
    yield from context.noted("empty-priority")
    where = r"NOT regexp_full_match(priority, '\+?(0+\.?|0*\.\d+|0*1(\.0*)?)|-0+(\.0*)?')"
    yield select(
        context.pages, where, f"{quoted('priority')} || ' is not a decimal from 0.0 to 1.0.'", "'priority'"
    )

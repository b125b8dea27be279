"""A workbook's About sheet: where the list comes from, and what it does and does not prove."""

from collections.abc import Iterator

from ..base.results import Side
from ..base.version import VERSION
from ..compare.changes import Comparison
from ..loading.report import side_of
from ..store.query import Query
from .job import Job

_FILTERS = {
    "contains": "address contains",
    "since": "modified since",
    "until": "modified until",
    "section": "section",
    "rule": "has the finding",
    "status": "status",
    "change": "change",
}
_LIMITS = (
    "That a page exists, loads or is indexed. It shows only what the sitemaps listed at that time.",
    "That the site has no other pages. A sitemap need not list them all.",
    "That a page changed on its last-modified date. The site states that date, and nobody has checked it.",
)
_LIMITS_OF_COMPARISON = (
    "That an absent page was deleted. “absent” means only: not in the new sitemap.",
    "Anything about an “unknown” row. It may sit in a file that was not read on the other side.",
)


def _side(side: Side, prefix: str) -> Iterator[tuple[str, str]]:
    yield f"{prefix}source".capitalize(), side.source
    yield (
        f"{prefix}retrieved (UTC)".capitalize().replace("utc", "UTC"),
        side.retrieved_at or "Unknown: it is a local file",
    )
    state = "Complete" if side.complete else "INCOMPLETE, see the Files sheet"
    yield f"{prefix}files".capitalize(), f"{state}. {side.summary}."


def _filters(query: Query) -> str:
    used = [f"{label}: {value}" for name, label in _FILTERS.items() if (value := getattr(query, name))]
    return "; ".join(used) or "None"


def about(job: Job, comparison: Comparison | None, remark: str | None) -> Iterator[tuple[str, str]]:
    query, counts = job.view.query, job.view.counts(job.cancel)
    if comparison:
        yield from _side(comparison.old, "old ")
        yield from _side(comparison.new, "new ")
        hosts = "".join(f" {old} counts as {new}." for old, new in comparison.hosts.items())
        yield "Matching", f"Exact: case, query and trailing slash matter.{hosts}"
        yield "Fields compared", ", ".join(comparison.compared) or "None"
    else:
        yield from _side(side_of(job.session, own=job.view.listing), "")
        yield "Duplicates", "Merged (exact matches only)" if query.unique else "Kept, as listed"
    yield "Rows", f"{counts.shown:,} of {counts.total:,}"
    yield "Filters", _filters(query)
    if counts.undated:
        yield "Hidden", f"The date filter hides rows that have no date: {counts.undated:,}."
    yield "Order", f"{query.sort}{', descending' * query.descending}" if query.sort else "As listed"
    yield "Dates", "Date cells show the site's own clock. A column ending in _text has the date as written."
    if not comparison:
        yield "Findings", f"They cover all files read, whatever the filters. {remark or ''}".strip()
    for number, limit in enumerate((*_LIMITS, *(_LIMITS_OF_COMPARISON if comparison else ()))):
        yield "" if number else "What this list does not prove", limit
    yield "Made with", f"Sitemap Lens {VERSION}"

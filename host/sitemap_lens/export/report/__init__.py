"""A report to send to a client: one HTML file that loads nothing, and stays small for any number of rows."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.resources import files
from typing import NamedTuple

import jinja2

from ...audit.findings import Findings
from ...base.results import Finding, Group
from ...base.version import VERSION
from ...store import report
from ...store.columns import Column
from ...store.database import no_room
from .. import wording
from ..about import limits
from ..job import Files, Job
from ..summary import Summary, counted, extent_of, for_others, gaps, sections, share, summarise

_EXAMPLES = 5
_ROWS = 20
_DETAILS = 5
_FILES = 25
_LONGEST = 600
# They would reorder or hide the text around them.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Row(NamedTuple):
    address: str
    details: list[tuple[str, str]]


class Listing(NamedTuple):
    """The first rows of a subset, or of a table that has none."""

    key: str
    label: str
    total: int
    rows: list[Row]
    sections: list[tuple[str, int]]
    most: str | None  # the column whose highest values come first


def _as_text(value: object) -> object:
    """Every value passes through here before it is escaped."""
    if isinstance(value, int):
        return f"{value:,}"
    if hasattr(value, "__html__"):
        return value
    text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", "" if value is None else str(value))
    return text[:_LONGEST] + "…" * (len(text) > _LONGEST)


def _moment(written: str | None) -> str:
    time = datetime.fromisoformat(written) if written else datetime.now(UTC)
    return f"{time:%Y-%m-%d %H:%M} UTC"


def _details(values: dict[str, str | None]) -> Iterator[tuple[str, str]]:
    """A comparison's pairs of columns become one detail, and only where they differ."""
    for name, value in values.items():
        field = name.removeprefix("old_")
        if name.startswith("old_") and f"new_{field}" in values:
            new = values[f"new_{field}"]
            if values.get("change") != "changed":
                yield from [(field, value or new or "")] if field == "lastmod" and (value or new) else ()
            elif value != new and field != "sitemap":
                yield field, f"{value or 'none'} → {new or 'none'}"
        elif value and not (name.startswith("new_") and f"old_{name[4:]}" in values):
            yield name, value[:300] + "…" * (len(value) > 300)


def _listings(summary: Summary, job: Job) -> Iterator[Listing]:
    view, table = summary.view, summary.view.table
    address = next((column for column in table.columns if column.kind == "address"), table.address)
    others = [column for column in table.columns if column.text and column is not address]
    # A list's own columns, NAME.HEADER, say more than the sitemap's.
    others.sort(key=lambda column: column.name != "near" and "." not in column.name)
    numbers = (column for column in others if "." in column.name and column.number)
    most: Column | None = None if view.query.sort else next(numbers, None)
    lists = {column.name.partition(".")[0] for column in others if "." in column.name}
    names = {c.name: c.name.split(".", 1)[-1] if len(lists) == 1 else c.name for c in others}
    wanted = {name: (table.subsets[name].condition, total) for name, total in summary.subsets.items()}
    for name, (where, total) in (wanted or {"": ("true", summary.rows)}).items():
        by = most if name == "missing-traffic" else None
        rows = []
        for first, *values in report.first_rows(
            view, [address, *others], where, by, _limit(summary, name), job.cancel
        ):
            details = _details(dict(zip(names.values(), values, strict=True)))
            # The heading has said it.
            fresh = [pair for pair in details if pair[1] != name and pair[0] != "coverage"]
            rows.append(Row(first[:300] + "…" * (len(first) > 300) if first else "", fresh[:_DETAILS]))
        within = sections(summary, where, 4, job) if name and total > len(rows) else []
        within = [(section, urls) for section, urls in within if urls >= total / 10]
        yield Listing(
            name,
            table.subsets[name].label if name else "Rows",
            total,
            rows,
            within,
            names[by.name] if by else None,
        )


def _limit(summary: Summary, subset: str) -> int:
    """A subset that calls for no action gets only a few examples."""
    urgent = wording.SUBSETS.get(summary.view.table.kind)
    return _ROWS if not subset or not urgent or subset in urgent else _EXAMPLES


def _groups(findings: Findings, summary: Summary, job: Job) -> Iterator[tuple[Group, str, list[Finding]]]:
    for group in findings.groups:
        found = findings.of_rule(group.rule, 0, _EXAMPLES, job.cancel)
        yield group, extent_of(group, summary), [each.finding for each in found]


def write(job: Job) -> Files:
    summary = summarise(job)
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: (files(__name__) / name).read_text("utf-8")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted, share=share, for_others=for_others, gaps=gaps, moment=_moment, zip=zip
    )
    lists_rows = not summary.findings or summary.view.query.filters
    page = environment.get_template("report.html.jinja").render(
        summary=summary,
        filters=summary.view.query.described(),
        groups=list(_groups(summary.findings, summary, job)) if summary.findings else [],
        listings=list(_listings(summary, job)) if lists_rows and summary.rows else [],
        noun=wording.ROWS.get(summary.view.table.kind, "URLs"),
        severities=wording.SEVERITIES,
        limits=limits(summary.basis),
        most_files=_FILES,
        version=VERSION,
    )
    try:
        (path := job.new_path("html")).write_bytes(page.encode(errors="replace"))
    except OSError as error:
        raise no_room(error) from error
    job.rows = job.view.counts(job.cancel).shown
    return {f"{job.name}.html": path}

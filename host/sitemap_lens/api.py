"""The library: `load` a source, then ask the `Sitemap`. The command line is a thin skin over this."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TypedDict, Unpack

from .base.cancel import Cancel
from .base.errors import UsageError
from .base.files import write_whole
from .base.messages import excerpt
from .base.results import (
    Alternate,
    Details,
    Finding,
    Matches,
    Overview,
    Report,
    Row,
    SavedSnapshot,
    Section,
    StatusSummary,
    Written,
)
from .base.terms import Change, StatusFilter
from .export.job import Job
from .export.output import Output
from .loading.files import File
from .loading.report import report, require_something
from .loading.session import Session
from .loading.source import interpret
from .net.fetch import Options
from .snapshot import restore
from .store.cells import Items
from .store.lines import format_of
from .store.query import Query, parse_day, parse_sort
from .store.stream import Export, export_view
from .store.view import View

if TYPE_CHECKING:
    from .audit.findings import Findings
    from .compare.changes import Comparison

Target = str | os.PathLike[str] | IO[bytes]


class _RowFilters(TypedDict, total=False):
    """Which rows, in which order."""

    contains: str | None
    modified_since: str | date | None
    modified_until: str | date | None
    section: str | None
    sort: str | None


class Filters(_RowFilters, total=False):
    rule: str | None
    status: StatusFilter | None
    unique: bool


class ChangeFilters(_RowFilters, total=False):
    change: Change | None


def to_query(filters: Mapping[str, Any]) -> Query:
    if unknown := set(filters) - {*Filters.__annotations__, "change"}:
        raise TypeError(f"There is no filter {unknown.pop()!r}.")
    sort, descending = parse_sort(filters.get("sort"))
    section = filters.get("section")
    return Query(
        contains=filters.get("contains") or "",
        since=parse_day(filters.get("modified_since")),
        until=parse_day(filters.get("modified_until")),
        section=section and section.split("://")[-1].rstrip("/"),
        rule=filters.get("rule"),
        status=filters.get("status"),
        sort=sort,
        descending=descending,
        unique=filters.get("unique", False),
        change=filters.get("change"),
    )


def load(
    source: str | os.PathLike[str] | bytes | IO[bytes],
    *,
    follow: bool = True,
    only: str | None = None,
    allow_hosts: Iterable[str] = (),
    headers: Mapping[str, str] | None = None,
    user_agent: str | None = None,
    timeout: float = 30,
    concurrency: int = 8,
    progress: Callable[[int, int, int], object] | None = None,
) -> "Sitemap":
    """Read a sitemap's address, a site, a file or bytes, and with `follow` all child sitemaps.

    A file that fails is a gap in `Sitemap.report`; `NothingRead` is raised only if no sitemap was read.
    `progress` is called with the files done, the files known and the URLs so far.
    """
    hosts = [allow_hosts] if isinstance(allow_hosts, str) else list(allow_hosts)
    session = Session(interpret(source), Options(timeout, concurrency, headers or {}, user_agent, hosts))
    cancel = Cancel()

    def tell() -> None:
        if progress:
            files = [file for file in session.registry.files if file.state != "listed"]
            done = sum(file.state not in ("waiting", "loading") for file in files)
            progress(done, len(files), sum(file.pages.rows for file in files if file.pages))

    try:
        session.open(cancel, restore)
        if follow:
            session.load(cancel, only=only, progress=tell)
        require_something(session, own=not follow)
    except BaseException:
        cancel.request()
        session.close()
        raise
    return Sitemap(session, own=not follow)


def snapshots() -> list[SavedSnapshot]:
    """The snapshots in the shared folder, newest first. `load("snapshot:NAME")` opens one."""
    from .snapshot import folder as saved

    return saved.snapshots()


def _write(session: Session, target: Target, chunks: Iterable[bytes]) -> None:
    if isinstance(target, str | os.PathLike):
        write_whole(Path(target), chunks, session.database.workspace)
    else:
        target.writelines(chunks)


def _export(job: Job, target: Target, format: str | None, bom: bool) -> Written:
    if isinstance(target, str | os.PathLike):
        Output(job, format or format_of(os.fspath(target)), bom=bom).write(Path(target))
    else:
        target.writelines(Output(job, format or "txt", bom=bom).chunks())
    written = Written(job.rows)
    written.left_out, written.remarks = job.left_out, tuple(job.remarks)
    return written


class Diff:
    """The result of `Sitemap.diff`. It can be read until the new sitemap is closed."""

    def __init__(self, session: Session, comparison: "Comparison") -> None:
        self._session, self._comparison = session, comparison
        self.counts, self.old, self.new = comparison.counts, comparison.old, comparison.new

    def _view(self, filters: ChangeFilters) -> View:
        from .compare.view import ChangeView

        return ChangeView(self._comparison, to_query(filters))

    def rows(self, **filters: Unpack[ChangeFilters]) -> Iterator[dict[str, Any]]:
        """Each has `change` and `loc`, then old and new values, as in the JSON format."""
        return _objects(export_view(self._view(filters), "jsonl", Cancel()))

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.rows()

    def export(
        self,
        target: Target,
        format: str | None = None,
        *,
        bom: bool = True,
        redirect_map: bool = False,
        **filters: Unpack[ChangeFilters],
    ) -> Written:
        """With `redirect_map`, the absent rows as the column `from`, beside an empty `to`."""
        job = Job(self._session, self._view(filters), Cancel(), "redirects" if redirect_map else None)
        return _export(job, target, format, bom)


class Audit:
    """The findings of `Sitemap.check`. Iterating gives all of them, worst rule first."""

    def __init__(self, session: Session, findings: "Findings") -> None:
        self._session, self._findings = session, findings
        self.groups = findings.groups
        self.remark = findings.remark  # which rules could not be run, and why

    @property
    def errors(self) -> int:
        return sum(group.count for group in self.groups if group.severity == "error")

    def __iter__(self) -> Iterator[Finding]:
        return self._findings.all(Cancel())

    def first(self, rule: str, limit: int = 10) -> list[Finding]:
        return [located.finding for located in self._findings.of_rule(rule, 0, int(limit), Cancel())]

    def of_page(self, loc: str) -> list[Finding]:
        from .inspect.details import listings

        rows = [listing.row for listing in listings(self._session, loc, Cancel())]
        return [located.finding for located in self._findings.of_rows(rows, Cancel())]

    def export(self, target: Target, format: str = "json", *, bom: bool = True) -> None:
        _write(self._session, target, self._findings.export(format, Cancel(), bom=bom))


class Sitemap:
    """The rows of one source, in temporary files. `close`, `with` or garbage collection frees them."""

    def __init__(self, session: Session, *, own: bool) -> None:
        self._session, self._own = session, own
        self.report: Report = report(session, own=own)

    @property
    def complete(self) -> bool:
        return self.report.complete

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    def _view(self, filters: Filters) -> View:
        query = to_query(filters)
        if query.rule is not None:
            from .audit.run import chosen_rules

            chosen_rules([query.rule])
            if self._session.database.findings is None:
                self.check()
        return self._session.view(query, own=self._own)

    def rows(self, **filters: Unpack[Filters]) -> Iterator[Row]:
        return map(_row, _objects(export_view(self._view(filters), "jsonl", Cancel())))

    def __iter__(self) -> Iterator[Row]:
        return self.rows()

    def count(self, **filters: Unpack[Filters]) -> int:
        return self._view(filters).counts(Cancel()).shown

    def undated(self, **filters: Unpack[Filters]) -> int:
        """How many rows a date filter hides only because they have no date."""
        return self._view(filters).counts(Cancel()).undated

    def export(
        self,
        target: Target,
        format: str | None = None,
        *,
        bom: bool = True,
        items: Items | None = None,
        base_url: str | None = None,
        **filters: Unpack[Filters],
    ) -> Written:
        """Write the rows, or one for each of their `items`, and return how many. A path gives the format.

        `base_url` is where the files of an `xml` export will be published.
        """
        return _export(
            Job(self._session, self._view(filters), Cancel(), items, base_url=base_url), target, format, bom
        )

    def snapshot(self, path: str | os.PathLike[str] | None = None, *, name: str | None = None) -> Path:
        """Save everything as one file that `load` opens offline: at `path`, or in the shared folder."""
        from .snapshot.folder import save

        return save(self._session, Cancel(), path=None if path is None else Path(path), name=name)

    def diff(
        self, new: "Sitemap", *, map_hosts: Mapping[str, str] | None = None, strict: bool = False
    ) -> Diff:
        """Compare this, as the old side, with `new`. `map_hosts` gives the new name of each old host."""
        from .compare.changes import compare
        from .compare.hosts import HostMap

        theirs, hosts = new._session, HostMap(map_hosts or {})
        return Diff(theirs, compare(self._session, theirs, theirs.database, hosts, Cancel(), strict=strict))

    def check(self, ignore: Collection[str] = ()) -> Audit:
        """Run the audit. Its only request is for robots.txt."""
        from .audit.run import audit

        findings = audit(self._session, Cancel(), [ignore] if isinstance(ignore, str) else ignore)
        self._session.database.findings = findings.table
        return Audit(self._session, findings)

    def overview(self, **filters: Unpack[Filters]) -> Overview:
        from .store.overview import overview

        return overview(self._view(filters), Cancel())

    def sections(self, parent: str | None = None, **filters: Unpack[Filters]) -> list[Section]:
        """The sections directly under `parent`, largest first. Under None stand the hosts."""
        from .store.overview import sections

        return sections(self._view(filters), parent, self.report.urls, Cancel())[0]

    def details(self, loc: str) -> list[Details]:
        """Each listing of a page, with its file and line."""
        from .inspect.details import listings

        return [listing.details for listing in listings(self._session, loc, Cancel())]

    def check_status(
        self,
        limit: int = 100,
        *,
        sample: bool = False,
        progress: Callable[[int, int], object] = lambda done, total: None,
        **filters: Unpack[Filters],
    ) -> StatusSummary:
        """Request up to `limit` pages. From then on, rows and exports carry the results."""
        from .status.check import check_status

        view = self._view(filters)
        return check_status(self._session, view, Cancel(), limit=int(limit), sample=sample, progress=progress)

    def _file(self, url: str | None) -> File:
        files = [file for file in self._session.files() if url in (None, file.url)]
        if url is None and self._session.source.is_site:
            # A site's own file is robots.txt; what is wanted is its first sitemap.
            files = self._session.root.children
            if files and files[0].state == "listed":
                self._session.load(Cancel(), files[:1], deep=False)
        if not files:
            raise UsageError(f"{excerpt(url or '', 200)} is not among the files of this sitemap.")
        return files[0]

    def text(self, file: str | None = None) -> str:
        """A file's text, unzipped and decoded. `file` is an address in the report, or the source."""
        return self._session.text(self._file(file)).decode(errors="replace")

    def xpath(self, expression: str, file: str | None = None) -> Matches:
        """XPath 1.0, with the file's default namespace bound to `d` and `sm`."""
        from .inspect.tree import xpath

        return xpath(self._file(file), expression, self._session.database.workspace, Cancel())

    def convert(self, target: Target, file: str | None = None) -> None:
        """Write a file's whole XML tree as JSON."""
        from .inspect.tree import convert

        _write(self._session, target, convert(self._file(file), self._session.database.workspace, Cancel()))


def _objects(export: Export) -> Iterator[dict[str, Any]]:
    rest = b""
    for chunk in export:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from json.loads(b"[" + b",".join(lines) + b"]")


def _row(values: dict[str, Any]) -> Row:
    values["alternates"] = [Alternate(**link) for link in values.get("alternates", ())]
    return Row(**values)

"""What the host sends. `scripts/generate.py` makes the extension's types from these models."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..base.results import Details, Group, Match, Overview, SavedSnapshot, Section, Side, StatusSummary
from ..base.terms import Change, Kind, Severity, State
from ..loading.files import Progress

ErrorCode = Literal["malformed", "usage", "failed", "cancelled", "stale", "internal"]


class Model(BaseModel):
    model_config = ConfigDict(
        defer_build=True, extra="forbid", json_schema_serialization_defaults_required=True
    )


class Done(Model):
    pass


class Greeting(Model):
    protocol: int
    version: str
    capabilities: list[str]


class FileRow(Model):
    id: int
    url: str
    kind: Kind | None
    state: State | Progress
    cause: str | None
    reason: str | None
    http_status: int | None
    entries: int
    fetched_at: str | None
    final_url: str | None
    blocked_host: str | None
    has_text: bool


class LoadState(Model):
    event: Literal["state"] = "state"
    revision: int
    name: str  # for downloads
    root: FileRow
    source: str
    snapshot: str | None  # its name, if the source is one
    is_index: bool
    summary: str
    urls: int
    files: int
    unloaded: int
    pending: int
    gaps: int
    retryable: int
    repaired: int
    remarks: int  # files that were read, with something to say about them
    via_browser: int
    blocked_hosts: list[str]


class TableRow(Model):
    id: int
    loc: str
    clipped: bool  # too long to show whole; exports have all of it
    lastmod: str | None = None
    changefreq: str | None = None
    priority: str | None = None
    images: int = 0
    alternates: int = 0
    videos: int = 0
    sitemap: str | None = None
    sitemaps: list[str] | None = None
    times_listed: int | None = None
    change: Change | None = None
    values: dict[str, str | None] | None = None  # the old and new ones
    status: str | None = None
    redirect: str | None = None
    noindex: bool | None = None
    canonical: str | None = None
    mark: Severity | None = None
    child: FileRow | None = None


class Window(Model):
    """A reply may hold fewer rows than were asked for, to stay within the size of a message."""

    rows: list[TableRow]


class Table(Window):
    view: int
    listing: bool
    columns: list[str]
    total: int
    shown: int
    undated: int


class FileWindow(Model):
    total: int
    rows: list[FileRow]


class Chunk(Model):
    """A part of one zlib stream, in Base64. Each needs an `ack`."""

    event: Literal["chunk"] = "chunk"
    data: str
    rows: int


class Exported(Model):
    rows: int
    suffix: str  # of the file's name: the format, or `zip` for several files
    remarks: list[str]


class Count(Model):
    event: Literal["count"] = "count"
    done: int
    total: int


class Groups(Model):
    groups: list[Group]
    remark: str | None


class FindingRow(Model):
    rule: str
    severity: Severity
    file: int | None  # None if there is no text to show
    sitemap: str
    line: int | None
    loc: str | None
    problem: str
    fix: str


class FindingWindow(Model):
    rows: list[FindingRow]


class Totals(Model):
    overview: Overview


class SectionList(Model):
    rows: list[Section]
    total: int


class ListingRow(Model):
    file: int
    sitemap: str
    line: int


class RowDetails(Model):
    details: Details
    shortened: bool
    rows: list[ListingRow]


class SourceRow(Model):
    line: int
    continued: bool
    text: str


class SourceWindow(Model):
    total: int
    rows: list[SourceRow]


class SourcePlace(Model):
    row: int


class MatchWindow(Model):
    rows: list[Match]


class XPathResult(Model):
    total: int
    hint: str | None
    suggestion: str | None


class Checked(Model):
    summary: StatusSummary


class Sighting(Model):
    loc: str
    sitemap: str
    exact: bool


class Sightings(Model):
    rows: list[Sighting]


class Saved(Model):
    name: str


class SnapshotList(Model):
    rows: list[SavedSnapshot]


class Compared(Model):
    old: Side
    new: Side
    counts: dict[Change, int]
    compared: list[str]
    hosts: dict[str, str]


class Relayed(Model):
    wanted: bool  # false: stop fetching


class ResultMessage(Model):
    type: Literal["result"] = "result"
    id: int
    result: object


class ProgressMessage(Model):
    type: Literal["progress"] = "progress"
    id: int
    progress: LoadState | Chunk | Count


class ErrorMessage(Model):
    type: Literal["error"] = "error"
    id: int | None
    code: ErrorCode
    message: str


class FetchMessage(Model):
    """Asks the reader to fetch one address, following no redirect, and to `relay` the reply."""

    type: Literal["fetch"] = "fetch"
    fetch: int
    url: str
    timeout: float


HostMessage = ResultMessage | ProgressMessage | ErrorMessage | FetchMessage

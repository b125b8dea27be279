"""What the host accepts. No SQL and no file path is among it."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from ..base.terms import Change, FormatName, StatusFilter
from ..store.cells import Items
from .replies import Model

Number = Annotated[int, Field(ge=0, le=2**53, strict=True)]
Limit = Annotated[int, Field(ge=0, le=1000, strict=True)]
Text = Annotated[str, Field(max_length=100_000)]


class Request(Model):
    id: Number


class Hello(Request):
    type: Literal["hello"]
    protocol: int | None = None


class CancelRequest(Request):
    type: Literal["cancel"]
    target: Number


class Ack(Request):
    type: Literal["ack"]
    target: Number


class Upload(Request):
    """A part of a local file or of pasted text, kept in one of two slots."""

    type: Literal["upload"]
    data: Base64Bytes
    first: bool
    slot: Literal[0, 1] = 0


class Which(Model):
    """An address, a site or `snapshot:NAME`; without `url`, what was uploaded."""

    url: Text | None = None
    site: bool | None = None
    name: Text | None = None
    slot: Literal[0, 1] = 0


class Open(Request, Which):
    type: Literal["open"]
    relay: bool = False  # whether the sender answers `fetch` messages


class Load(Request):
    type: Literal["load"]
    files: list[Number] | None = None
    retry: bool = False
    allow_host: Text | None = None


class Filters(Model):
    contains: Text = ""
    since: date | None = None
    until: date | None = None
    section: Text | None = None
    rule: Text | None = None
    status: StatusFilter | None = None
    sort: Text | None = None
    descending: bool = False
    unique: bool = False
    change: Change | None = None


class ViewRequest(Request):
    type: Literal["view"]
    own: bool
    compared: bool = False  # the rows of the latest `compare`
    filters: Filters
    offset: Number = 0
    limit: Limit = 100


class Rows(Request):
    type: Literal["rows"]
    view: Number
    offset: Number
    limit: Limit


class Files(Request):
    type: Literal["files"]
    offset: Number
    limit: Limit
    gaps_first: bool = False


class ExportRequest(Request):
    type: Literal["export"]
    view: Number
    format: FormatName
    items: Items | None = None


class Check(Request):
    type: Literal["check"]


class FindingsRequest(Request):
    """A window of one rule's findings, or all of one row's."""

    type: Literal["findings"]
    rule: Text = ""
    row: Number | None = None
    offset: Number = 0
    limit: Limit = 20


class OverviewRequest(Request):
    type: Literal["overview"]


class SectionsRequest(Request):
    type: Literal["sections"]
    parent: Text | None
    limit: Limit


class DetailsRequest(Request):
    type: Literal["details"]
    row: Number


class SourceRequest(Request):
    type: Literal["source"]
    file: Number
    offset: Number
    limit: Limit


class Seek(Request):
    type: Literal["seek"]
    file: Number
    line: Number
    near: Text | None = None


class XPath(Request):
    type: Literal["xpath"]
    file: Number
    expression: Text


class MatchesRequest(Request):
    """A window of the latest `xpath` result."""

    type: Literal["matches"]
    offset: Number
    limit: Limit


class Convert(Request):
    type: Literal["convert"]
    file: Number


class StatusRequest(Request):
    type: Literal["status"]
    view: Number
    limit: Annotated[int, Field(ge=1, le=100_000)]
    sample: bool = False


class LookUp(Request):
    type: Literal["lookup"]
    url: Text


class Relay(Request):
    """The browser's answer to a `fetch`: the status and headers, then data, then an end."""

    type: Literal["relay"]
    fetch: Number
    status: Annotated[int, Field(ge=100, le=999)] | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    data: Base64Bytes = b""
    end: Literal["complete", "failed", "timeout"] | None = None


class SaveSnapshot(Request):
    type: Literal["snapshot"]
    name: Text | None = None


class Snapshots(Request):
    type: Literal["snapshots"]
    action: Literal["list", "rename", "delete"] = "list"
    name: Text = ""
    new_name: Text = ""


class Compare(Request):
    """A side that is null is the open sitemap, as far as it is loaded."""

    type: Literal["compare"]
    old: Which | None
    new: Which | None
    map_hosts: list[Text] = Field(default_factory=list)
    strict: bool = False
    relay: bool = False

"""Opening a source, loading its children, and the list of files."""

import time
from collections import Counter
from typing import Literal

from pydantic import Base64Bytes

from ...base.limits import MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES, too_large
from ...base.terms import Kind, State
from ...base.workspace import Workspace
from ...loading.files import GAPS, File, Progress, count_pages, summary
from ...loading.reading import start_of
from ...loading.report import retrieval_time
from ...loading.session import Session
from ...loading.source import is_snapshot
from ..host import Call, Host, handler
from ..protocol import (
    Done,
    Limit,
    Number,
    Reply,
    Request,
    SourceChoice,
    Text,
    clip,
)


class FileRow(Reply):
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


class LoadState(Reply):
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


class Upload(Request):
    """A part of a local file or of pasted text, kept in one of two slots."""

    type: Literal["upload"]
    data: Base64Bytes
    first: bool
    slot: Literal[0, 1] = 0


class Open(Request, SourceChoice):
    type: Literal["open"]
    relay: bool = False  # whether the sender answers `fetch` messages


class Load(Request):
    type: Literal["load"]
    files: list[Number] | None = None
    retry: bool = False
    allow_host: Text | None = None


class Files(Request):
    type: Literal["files"]
    offset: Number
    limit: Limit
    gaps_first: bool = False


class FileWindow(Reply):
    total: int
    rows: list[FileRow]


def file_row(file: File) -> FileRow:
    return FileRow(
        id=file.id,
        url=clip(file.url) or "",
        kind=file.kind,
        state=file.state,
        cause=file.cause,
        reason=clip(file.reason),
        http_status=file.http_status,
        entries=file.entries,
        fetched_at=retrieval_time(file),
        final_url=clip(file.final_url),
        blocked_host=file.blocked_host,
        has_text=file.body is not None and not file.hidden,
    )


def _can_retry(file: File) -> bool:
    return file.id > 0 and (file.state in ("failed", "truncated") or file.cause == "cancelled")


def _state(session: Session) -> LoadState:
    with session.registry.lock:
        files = session.files()
        states = Counter(file.state for file in files)
        return LoadState(
            revision=session.registry.revision,
            name=session.source.file_stem,
            root=file_row(session.root),
            source=clip(session.source.label) or "",
            snapshot=session.source.snapshot,
            is_index=session.is_index,
            summary=summary(files),
            urls=count_pages(files),
            files=len(files),
            unloaded=states["listed"],
            pending=states["waiting"] + states["loading"],
            gaps=sum(states[state] for state in GAPS),
            retryable=0 if session.source.snapshot else sum(map(_can_retry, files)),
            repaired=sum(bool(file.parsed and file.parsed.notes.repairs) for file in files),
            remarks=sum(file.state == "read" and file.reason is not None for file in files),
            via_browser=0
            if session.source.snapshot
            else sum(file.via_browser and file.parsed is not None for file in files),
            blocked_hosts=list(dict.fromkeys(file.blocked_host for file in files if file.blocked_host))[:20],
        )


@handler(inline=True)
def upload(host: Host, request: Upload, call: Call) -> Done:
    host.upload = host.upload or Workspace()
    path = host.upload.folder / f"upload{request.slot}"
    with path.open("wb" if request.first else "ab") as file:
        size = file.tell() + len(request.data)
        if size > MAX_FILE_BYTES and (size > MAX_SNAPSHOT_BYTES or not is_snapshot(start_of(path))):
            raise too_large()
        file.write(request.data)
    return Done()


@handler()
def open_source(host: Host, request: Open, call: Call) -> LoadState:
    sitemap = host.new_sitemap(request, request.relay, browsing=True)
    host.close(but=call)
    host.opened = sitemap
    sitemap.open(call.cancel)
    return _state(sitemap.session)


@handler()
def load(host: Host, request: Load, call: Call) -> LoadState:
    """A cancelled load ends with a result too: what was read stays."""
    session = host.session
    files = None if request.files is None else [host.file(number) for number in request.files if number]
    if request.allow_host is not None:
        session.fetcher.site.allow(request.allow_host)
        files = [file for file in session.files() if file.blocked_host == request.allow_host and file.id]
    elif request.retry:
        files = [file for file in session.files() if _can_retry(file)]
    due = 0.0

    def tell() -> None:
        nonlocal due
        if (began := time.monotonic()) >= due:
            call.progress(_state(session))
            # With very many files, telling must not become the work.
            due = began + max(0.15, 10 * (time.monotonic() - began))

    session.load(call.cancel, files, progress=tell)
    return _state(session)


@handler()
def files(host: Host, request: Files, call: Call) -> FileWindow:
    listed = host.session.files()
    if request.gaps_first:
        listed.sort(key=lambda file: (file.state not in GAPS, file.reason is None))
    window = listed[request.offset : request.offset + request.limit]
    return FileWindow(total=len(listed), rows=[file_row(file) for file in window])

"""Reads one file: from the network, through the browser if need be, or from this machine."""

import io
import os
import threading
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from ..base.cancel import Cancel
from ..base.errors import Unreadable
from ..base.limits import MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES, too_large
from ..base.messages import Message, joined
from ..net import failures
from ..net.exchange import Transport
from ..net.fetch import Fetched, Fetcher
from ..net.site import Skipped
from ..parse.file import parse, take_table, text_of
from ..parse.parsed import Parsed
from ..parse.rows import BatchWriter
from ..parse.tables.objects import from_objects
from ..store.database import Database
from ..store.parquet import is_parquet, objects
from ..store.parts import Part
from .files import File
from .source import is_snapshot

UNREACHABLE = ("dns", "connection", "tls", "certificate", "timeout", "proxy")
# A login may also show as an HTML page, or as redirects that end elsewhere or nowhere.
_BROWSER_MAY_HELP = (*UNREACHABLE, "refused", "challenge", "html", "redirect", "http", "off-site")
_COUNTED_NOTES = {
    "ignored": "loading.ignored-rows",
    "stray": "loading.stray-addresses",
    "no-loc": "loading.no-loc",
}
# Downloads wait on disk; only this many files are in memory at once.
_parsing = threading.Semaphore(min(max(os.cpu_count() or 1, 2), 3))


class Reader:
    """Each method returns the outcome as a new `File`, so that no one sees a file half changed."""

    def __init__(self, fetcher: Fetcher, database: Database, browser: Transport | None) -> None:
        self._fetcher, self._database, self._browser = fetcher, database, browser
        self._workspace = database.workspace
        self._browser_helped = False
        self._browser_only = False

    @property
    def transport(self) -> Transport:
        """For pages: a site whose sitemap needed the browser will need it for its pages too."""
        return self._browser if self._browser and self._browser_helped else self._fetcher.client

    def remote(self, file: File, cancel: Cancel, *, start: bool = False, robots: bool = False) -> File:
        direct = None if self._browser_only else self._fetch(file, cancel, start, robots, None)
        if direct and not self._worth_asking_browser(direct, start and not robots):
            return direct
        relayed = self._fetch(file, cancel, start, robots, self._browser)
        if direct is None or relayed.parsed or (direct.cause in UNREACHABLE and relayed.http_status):
            self._browser_helped |= bool(relayed.parsed)
            # Waiting out the same dead connection for every child would help no one.
            self._browser_only |= bool(start and direct and direct.cause in UNREACHABLE)
            return relayed
        return relayed if relayed.state == "skipped" else direct

    def _worth_asking_browser(self, direct: File, start: bool) -> bool:
        if not self._browser or direct.parsed or direct.cause in ("limit", "private", "address"):
            return False
        if direct.cause == "off-site" and direct.http_status is None:
            return False
        return start or self._browser_helped or direct.cause in _BROWSER_MAY_HELP

    def _fetch(
        self, file: File, cancel: Cancel, start: bool, robots: bool, through: Transport | None
    ) -> File:
        path = self._workspace.new_path("body")
        result = File(file.id, file.url, file.depth, body=path, via_browser=through is not None)
        fetched = Fetched(file.url)
        try:
            try:
                with path.open("wb") as body:
                    self._fetcher.get(fetched, body, cancel, start=start, through=through)
            finally:
                result.http_status, result.final_url = fetched.status, fetched.url
                result.fetched_at = datetime.now(UTC)
            self._parse(result, path, cancel, fetched.cut, robots)
        except Unreadable as failure:
            _fail(result, _explained(failure, fetched, path))
        if fetched.redirected and result.state != "skipped" and (start or not result.parsed):
            result.reason = joined(Message("net.redirects", url=fetched.url), result.reason)
        return result

    def keep(self, content: Path | bytes | IO[bytes]) -> Path:
        """A private copy of a local source. A snapshot holds many files, so their limit is not its own."""
        path, limit = self._workspace.new_path("body"), MAX_FILE_BYTES
        with ExitStack() as stack, path.open("wb") as body:
            if isinstance(content, Path):
                content = stack.enter_context(_open(content))
            stream = io.BytesIO(content) if isinstance(content, bytes) else content
            while chunk := stream.read(1 << 20):
                if not body.tell() and is_snapshot(chunk):
                    limit = MAX_SNAPSHOT_BYTES
                body.write(chunk)
                if body.tell() > limit:
                    raise too_large()
        return path

    def local(self, file: File, kept: Path | Unreadable, cancel: Cancel) -> File:
        result = File(file.id, file.url, fetched_at=datetime.now(UTC))
        try:
            if isinstance(kept, Unreadable):
                raise kept
            result.body = kept
            self._parse(result, kept, cancel, None, False)
        except Unreadable as failure:
            _fail(result, failure)
        return result

    def _parse(self, result: File, body: Path, cancel: Cancel, cut: str | None, robots: bool) -> None:
        spool = self._workspace.new_path("rows")
        try:
            with _parsing, spool.open("wb") as rows:

                def write(data: bytes) -> None:
                    cancel.check()
                    rows.write(data)

                cancel.check()
                if not result.final_url and is_parquet(start_of(body)):
                    parsed = Parsed()
                    take_table(
                        from_objects(objects(self._database, body, cancel), parsed.notes), parsed, write
                    )
                else:
                    parsed = parse(body.read_bytes(), write, cut=cut, robots=robots)
        except BaseException:
            spool.unlink(missing_ok=True)
            raise
        result.parsed = parsed
        result.pages = Part(result.url, parsed.rows, parsed.features, spool, parsed.largest_batch)
        result.listing = self.listing(result.url, parsed)
        result.state = "truncated" if parsed.notes.cut else "repaired" if parsed.notes.repairs else "read"
        result.reason = _remarks(result, parsed)

    def listing(self, name: str, parsed: Parsed) -> Part | None:
        if not parsed.children:
            return None
        writer = BatchWriter()
        for child in parsed.children:
            writer.add(child.loc, child.lastmod)
        batch, spool = writer.finish(), self._workspace.new_path("rows")
        spool.write_bytes(batch.data)
        return Part(name, batch.rows, batch.features, spool, max(map(len, batch.data.split(b"\n"))))


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise Unreadable("file", Message("loading.cannot-open", detail=error.strerror)) from error


def _fail(result: File, failure: Unreadable) -> None:
    if result.body:
        result.body.unlink(missing_ok=True)
    result.state = "skipped" if isinstance(failure, Skipped) else "failed"
    result.reason, result.cause, result.body = failure.message, failure.cause, None
    result.blocked_host = failure.host if isinstance(failure, Skipped) else None


def _explained(failure: Unreadable, fetched: Fetched, body: Path) -> Unreadable:
    """What the reply as a whole adds to a fault in its content."""
    if failure.cause not in ("html", "empty", "not-sitemap", "gzip") or not fetched.status:
        return failure
    if fetched.cut:
        return Unreadable("connection", fetched.cut)
    # The browser decodes these itself, and does not relay this header.
    coding = fetched.headers.get("content-encoding", "").lower()
    if coding in ("br", "zstd") and failure.cause == "not-sitemap":
        return Unreadable("http", Message("loading.coding", coding=coding))
    page = text_of(body.read_bytes())[:65536] if failure.cause == "html" else b""
    if challenge := failures.challenge(fetched.status, fetched.headers, page):
        return challenge
    reply = Message("loading.reply", status=fetched.status, url=fetched.url)
    return Unreadable(failure.cause, joined(failure.message, reply))


def _remarks(file: File, parsed: Parsed) -> str | None:
    remarks: list[str] = []
    if cut := parsed.notes.cut:
        remarks += [Message("loading.truncated", line=cut.line)] * (cut.code == "cut") + [cut.message]
    if repairs := file.repairs:
        remarks += [Message("loading.malformed")] * (parsed.kind != "table")
        remarks.append(Message("loading.repairs", count=parsed.notes.repairs, line=repairs[0].line))
        remarks.append(repairs[0].message)
    remarks += [note.message for note in parsed.notes.items if note.code == "remark"]
    for kind, code in _COUNTED_NOTES.items():
        if notes := [note for note in parsed.notes.items if note.code == kind]:
            remarks.append(Message(code, count=len(notes), line=notes[0].line, text=notes[0].message))
    explained = cut or any(note.code == "no-loc" for note in parsed.notes.items)
    if not file.entries and not explained and parsed.kind != "robots":
        remarks.append(Message("loading.empty"))
    return joined(*remarks) or None


def as_cancelled(file: File) -> File:
    return replace(file, state="skipped", cause="cancelled", reason=Message("loading.cancelled"))

"""Reads one file: from the network, through the browser if need be, or from this machine.

A plain request always comes first, as it shows what a crawler gets. The browser, which has the user's
session, is asked when that fails in a way that a login could explain. Once it has got more than the plain
request for one file, it is asked for every file: a site may answer strangers with a shorter list.
"""

import io
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ..base.cancel import Cancel
from ..base.errors import Unreadable
from ..base.limits import MAX_FILE_BYTES, MAX_SNAPSHOT_BYTES, too_large
from ..base.messages import Message, joined
from ..net.exchange import Transport
from ..net.fetch import Fetched, Fetcher
from ..net.site import Skipped
from ..parse.file import ANY_COLUMN
from ..parse.parsed import Parsed
from ..parse.rows import BatchWriter
from ..store.database import Database
from ..store.parquet import is_parquet, objects
from ..store.parts import Part
from . import reasons
from .files import File
from .parsing import Parsers, start_of
from .source import is_snapshot

if TYPE_CHECKING:
    from .folder import BuildFolder

UNREACHABLE = ("dns", "connection", "tls", "certificate", "timeout", "proxy")
# A login may also show as a 404, an HTML page, or redirects that end elsewhere or nowhere.
_LOGIN_MAY_EXPLAIN = ("refused", "challenge", "not-found", "html", "empty", "redirect", "http", "off-site")


class Reader:
    """Each method returns the outcome as a new `File`, so that no one sees a file half changed."""

    def __init__(
        self, fetcher: Fetcher, database: Database, browser: Transport | None, folder: "BuildFolder | None"
    ) -> None:
        self.fetcher, self.browser, self.folder = fetcher, browser, folder
        self.uses_session = False
        self.parsers = Parsers()
        self._database, self._workspace = database, database.workspace
        self._browser_only = False

    def remote(self, file: File, cancel: Cancel, *, start: bool = False, robots: bool = False) -> File:
        plain = None if self._browser_only else self._fetch(file, cancel, start, robots, None)
        if plain and not self._worth_asking_browser(plain, start and not robots):
            return plain
        relayed = self._fetch(file, cancel, start, robots, self.browser)
        if relayed.parsed and not (plain and plain.parsed and plain.entries >= relayed.entries):
            relayed.needs_browser = self.uses_session = True
        if plain is None:
            return relayed
        # Waiting out the same dead connection for every child would help no one.
        self._browser_only |= start and plain.cause in UNREACHABLE and relayed.http_status is not None
        return self._better(plain, relayed)

    def _worth_asking_browser(self, plain: File, start: bool) -> bool:
        never_requested = plain.state == "skipped" and plain.http_status is None
        if not self.browser or never_requested or plain.cause in ("limit", "private", "address", "ambiguous"):
            return False
        if plain.parsed:
            return self.uses_session or (not plain.entries and plain.kind != "robots")
        return self.uses_session or start or plain.cause in (*UNREACHABLE, *_LOGIN_MAY_EXPLAIN)

    def _better(self, plain: File, relayed: File) -> File:
        """What the logged-in user gets, unless only the plain request got a list or an answer."""
        if not plain.parsed:
            return relayed if relayed.http_status or relayed.state == "skipped" else plain
        if not self.uses_session:
            return plain
        if relayed.parsed and (relayed.state != "truncated" or relayed.needs_browser):
            return relayed
        doubt = Message("loading.without-session")
        return replace(
            plain, cause=plain.cause or "no-session", reason=joined(plain.reason, doubt, relayed.reason)
        )

    def _fetch(
        self, file: File, cancel: Cancel, start: bool, robots: bool, through: Transport | None
    ) -> File:
        path = self._workspace.new_path("body")
        result = File(file.id, file.url, file.depth, body=path, via_browser=through is not None)
        fetched = Fetched(file.url)
        try:
            try:
                with path.open("wb") as body:
                    self.fetcher.get(fetched, body, cancel, start=start, through=through)
            finally:
                result.http_status, result.final_url = None if self.folder else fetched.status, fetched.url
                result.fetched_at = datetime.now(UTC)
            parsed = self._parse(result, path, cancel, fetched.cut, robots)
            result.cause = "download" if fetched.cut else None
            result.reason = joined(result.reason, reasons.open_ending(parsed, fetched, path)) or None
        except Unreadable as failure:
            if self.folder:
                _fail(result, self.folder.missing(file.url) if fetched.status == 404 else failure)
            else:
                _fail(result, reasons.with_reply(failure, fetched, path))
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

    def _parse(self, result: File, body: Path, cancel: Cancel, cut: str | None, robots: bool) -> Parsed:
        spool = self._workspace.new_path("rows")
        column = self.fetcher.options.column if result.id == 0 else None
        if column is None and result.url.lower().endswith((".csv", ".tsv")):
            column = ANY_COLUMN
        cancel.check()
        try:
            if not result.final_url and is_parquet(start_of(body)):
                parsed = self._parse_parquet(body, spool, column, cancel)
            else:
                parsed = self.parsers.parse(body, spool, cancel, cut, robots, column)
        except BaseException:
            spool.unlink(missing_ok=True)
            raise
        result.parsed = parsed
        result.pages = Part(result.url, parsed.rows, parsed.features, spool, parsed.largest_batch)
        result.listing = self.listing(result.url, parsed)
        result.state = "truncated" if parsed.notes.cut else "repaired" if parsed.notes.repairs else "read"
        result.reason = reasons.from_notes(result, parsed)
        return parsed

    def _parse_parquet(self, body: Path, spool: Path, column: str | None, cancel: Cancel) -> Parsed:
        """The store reads this format, so it cannot go to a worker."""
        from ..parse.tables.objects import from_objects
        from ..parse.tables.pages import take_table

        parsed = Parsed()
        with spool.open("wb") as rows:
            return take_table(
                from_objects(objects(self._database, body, cancel), parsed.notes, column), parsed, rows.write
            )

    def listing(self, name: str, parsed: Parsed) -> Part | None:
        if not parsed.children:
            return None
        writer = BatchWriter()
        for child in parsed.children:
            writer.add(child.loc, child.lastmod)
        batch, spool = writer.finish(), self._workspace.new_path("rows")
        spool.write_bytes(batch.data)
        return Part(name, batch.rows, batch.features, spool, max(map(len, batch.data.split(b"\n"))))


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

"""One source and all that was loaded from it. The reader and the library both work through this."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from ..base.cancel import Cancel
from ..base.errors import SitemapError, Unreadable
from ..base.messages import Message, joined
from ..net.address import Address, parse_address
from ..net.exchange import Transport
from ..net.fetch import Fetcher, Options
from ..parse.file import parse, text_of
from ..parse.parsed import Parsed
from ..parse.xml.locate import locate
from ..store.database import Database, no_room
from ..store.filters import Query
from ..store.parts import ingest, place_in_part
from ..store.statuses import Statuses
from ..store.tables import PageTable
from ..store.view import View
from .files import File
from .reading import UNREACHABLE, Reader, start_of
from .source import SNAPSHOT_SUFFIX, Source, is_snapshot
from .walk import Registry, Walk

Restore = Callable[["Session", Path, Cancel], None]


class Session:
    def __init__(
        self, source: Source, options: Options, *, browser: Transport | None = None, browsing: bool = False
    ) -> None:
        """With `browsing`, rows enter the table as each file arrives; otherwise when a query needs them."""
        self.source = source
        self.fetcher = Fetcher(replace(options, headers={**source.headers, **options.headers}))
        try:
            self.database = Database()
        except OSError as error:
            raise no_room(error) from error
        self.database.warm_up()
        self.reader = Reader(self.fetcher, self.database, browser)
        self.root = File(0, source.url or source.label, state="loading")
        self.registry = Registry(self.root, self.fetcher.site)
        self._browsing = browsing
        self._loading = threading.Lock()
        self._text: tuple[object, bytes] = (None, b"")

    @property
    def is_index(self) -> bool:
        return self.root.kind in ("index", "robots") or bool(self.root.children)

    @property
    def blocked_hosts(self) -> list[str]:
        """The hosts that the user could allow, to load more."""
        return list(dict.fromkeys(file.blocked_host for file in self.files() if file.blocked_host))

    @property
    def retrieved_at(self) -> datetime:
        return self.root.fetched_at or datetime.now(UTC)

    def open(self, cancel: Cancel, restore: Restore) -> None:
        """Read the source itself, but none of its children. If it is a snapshot, `restore` reads it."""
        source, found = self.source, list[File]()
        try:
            if source.content is None:
                result, found = self._open_address(source.url or "", cancel)
            elif (result := self._open_local(source.content, cancel, restore)) is self.root:
                return
            with self._loading:
                self.registry.record(self.root, self._stored(result, cancel))
                for child, outcome in zip(list(self.root.children), found, strict=False):
                    self.registry.record(child, self._stored(outcome, cancel))
        except OSError as error:
            raise no_room(error) from error

    def _open_local(self, content: Path | bytes | IO[bytes], cancel: Cancel, restore: Restore) -> File:
        """For a snapshot this fills the whole session, and gives its root."""
        try:
            kept = self.reader.keep(content)
        except Unreadable as failure:
            return self.reader.local(self.root, failure, cancel)
        source = self.source
        if not (source.snapshot or source.label.endswith(SNAPSHOT_SUFFIX) or is_snapshot(start_of(kept))):
            return self.reader.local(self.root, kept, cancel)

        self.source = replace(source, snapshot=source.snapshot or source.label)
        restore(self, kept, cancel)
        kept.unlink()
        return self.root

    def _open_address(self, url: str, cancel: Cancel) -> tuple[File, list[File]]:
        site, is_site = self.fetcher.site, self.source.is_site

        def read(url: str) -> tuple[Address, File]:
            start = site.admit(url, anywhere=True)
            site.starts = [start]
            file = File(0, f"{start.origin}/robots.txt" if is_site else url)
            return start, self.reader.remote(file, cancel, start=True, robots=is_site)

        start, result = read(url)
        if self.source.scheme_guessed and result.cause in ("connection", "tls", "timeout"):
            scheme = "http" if start.scheme == "https" else "https"
            other = read(f"{scheme}:{url.partition(':')[2]}")
            start, result = other if other[1].http_status else (start, result)
        final = parse_address(result.final_url or "")
        moved = final and (result.parsed or (is_site and final.target == "/robots.txt"))
        site.starts = [start, final] if final and moved and result.state != "skipped" else [start]
        unreachable = result.cause in UNREACHABLE and not result.http_status
        if not is_site or unreachable or result.entries or result.state == "skipped":
            return result, []
        from .discover import probe

        return probe(self.reader, result, site.starts[-1], self.fetcher.options.concurrency, cancel)

    def _stored(self, result: File, cancel: Cancel) -> File:
        if self._browsing:
            ingest(
                self.database, [part for part in (result.pages, result.listing) if part and part.rows], cancel
            )
        return result

    def load(
        self,
        cancel: Cancel,
        files: Iterable[File] | None = None,
        *,
        only: str | None = None,
        deep: bool = True,
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        """Load `files`, failed ones included, and all below them. By default, all that is not loaded yet."""

        def read(file: File) -> File:
            return self._stored(self.reader.remote(file, cancel), cancel)

        def choose(index: File) -> list[File]:
            if not deep:
                return []
            if not only or index.kind == "robots":
                return index.children
            matching = [child for child in index.children if only.casefold() in child.url.casefold()]
            # An index that was itself chosen by its name is wanted whole, unless the text picks within it.
            chosen = index.depth > 0 and only.casefold() in index.url.casefold()
            return matching or (index.children if chosen else [])

        if self.source.snapshot is not None:
            if only:
                self._keep_only(only, choose)
            return
        with self._loading:
            walk = Walk(self.registry, read, choose, self.fetcher.options.concurrency, cancel)
            walk.run(choose(self.root) if files is None else files, progress, again=files is not None)
            if only:
                self._keep_only(only, choose)
            if all(file.kind in ("index", "robots") and not file.reason for file in self.files()):
                self.files()[0].reason = Message("loading.only-indexes")

    def _keep_only(self, only: str, choose: Callable[[File], list[File]]) -> None:
        """Files that the user left out are no gaps, so they leave the list."""
        indexes = [file for file in self.registry.files if file.children]
        wanted = {self.root, *(child for index in indexes for child in choose(index))}
        for file in self.registry.files:
            # What robots.txt names had to be read to learn whether it is an index.
            unmatched = (
                file.depth == 0 and file is not self.root and only.casefold() not in file.url.casefold()
            )
            if file not in wanted or (unmatched and file.parsed and not file.children):
                file.hidden = True
        self.registry.revision += 1
        if indexes and all(file.children for file in self.registry.ordered()):
            raise SitemapError(Message("loading.no-child-matches", text=only))

    def files(self, *, root_only: bool = False) -> list[File]:
        """In order. With `root_only`, those that the source's own entries come from."""
        return [file for file in self.registry.ordered() if not root_only or file is self.root]

    def view(
        self,
        query: Query | None = None,
        *,
        root_only: bool = False,
        findings: str | None = None,
        statuses: Statuses | None = None,
    ) -> View:
        """The pages of all files, or the entries of the source itself."""
        query, listing = query or Query(), root_only and self.root.kind in ("index", "robots")
        with self.registry.lock:
            files = [self.root] if root_only else [file for file in self.files() if not file.same_as]
            parts = [part for file in files if (part := file.listing if listing else file.pages)]
        named, merge = self.is_index and not root_only, "unique" in query.filters
        return View(PageTable(self.database, parts, listing, named, merge, findings, statuses), query)

    def owner(self, row_id: int) -> File:
        for file in self.registry.files:
            if any(part and part.holds(row_id) for part in (file.pages, file.listing)):
                return file
        raise SitemapError(Message("loading.row-gone"))

    def text(self, file: File) -> bytes:
        """A file's text. The last one is kept, as people stay with one file for a while."""
        if file.body is None:
            raise SitemapError(joined(Message("loading.no-text", url=file.url), file.reason))
        kept = self._text
        if kept[0] != file.body:
            kept = self._text = (file.body, text_of(file.body.read_bytes()))
        return kept[1]

    def lines(self, file: File, places: Sequence[tuple[int, str]]) -> list[int]:
        """The line of each (row id, place) in one file. The ids come in order."""
        if not places or not file.parsed:
            return []
        listed = file.listing.holds if file.listing else lambda row: False
        pages = [(place_in_part(row), place) for row, place in places if not listed(row)]
        located = self._locate(file, file.parsed, pages) if pages else iter(())
        lines = []
        for row, place in places:
            if listed(row):
                child = file.parsed.children[place_in_part(row)]
                lines.append(child.lastmod_line if place == "lastmod" else child.line)
            else:
                lines.append(next(located))
        return lines

    def _locate(self, file: File, parsed: Parsed, places: list[tuple[int, str]]) -> Iterator[int]:
        if not parsed.piece_rows and file.body:
            # A snapshot keeps the rows, but not where they stood.
            with suppress(Unreadable):
                again = parse(file.body.read_bytes(), len)
                if again.rows == parsed.rows:
                    parsed.piece_rows, parsed.row_lines = again.piece_rows, again.row_lines
        if parsed.row_lines or not parsed.piece_rows:
            return (parsed.row_lines[row] if parsed.row_lines else row + 1 for row, _ in places)
        return locate(self.text(file), parsed.piece_rows, places)

    def close(self) -> None:
        self.fetcher.client.close()
        self.database.close()

"""What one reader tab has open, and what a handler may do while it runs."""

import base64
import itertools
import threading
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_type_hints

from ..base.cancel import Cancel
from ..base.errors import SitemapError
from ..base.results import Match
from ..loading.files import File
from ..loading.session import Session
from ..loading.source import SAVED, Source, from_address, from_saved
from ..net.fetch import Options
from ..store.view import View
from .relay import BrowserRelay
from .replies import Chunk, Count, LoadState, Model, ProgressMessage
from .requests import Request, Which

if TYPE_CHECKING:
    from pathlib import Path

    from ..audit.findings import Findings
    from ..base.workspace import Workspace
    from ..compare.changes import Comparison
    from ..inspect.lines import TextWindows

_KEPT_VIEWS = 8
_CHUNKS_IN_FLIGHT = 4
_CHUNK_BYTES = 512 * 1024


class Stale(SitemapError):
    """The request is about a view that newer ones have replaced."""


@dataclass
class Call:
    id: int
    send: Callable[[Model], None]
    cancel: Cancel = field(default_factory=Cancel)
    credit: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(_CHUNKS_IN_FLIGHT))

    def progress(self, event: LoadState | Chunk | Count) -> None:
        self.send(ProgressMessage(id=self.id, progress=event))

    def stream(self, chunks: Iterable[bytes], rows: Callable[[], int]) -> None:
        """Send a file, compressed, no faster than the reader takes it."""
        compressor = zlib.compressobj(1)

        def send(data: bytes) -> None:
            for start in range(0, len(data), _CHUNK_BYTES):
                while not self.credit.acquire(timeout=0.1):
                    self.cancel.check()
                self.progress(
                    Chunk(data=base64.b64encode(data[start : start + _CHUNK_BYTES]).decode(), rows=rows())
                )

        for chunk in chunks:
            self.cancel.check()
            send(compressor.compress(chunk))
        send(compressor.flush())


class Host:
    def __init__(self, send: Callable[[Model], None]) -> None:
        self.relay = BrowserRelay(send)
        self.calls: dict[int, Call] = {}
        self.upload: Workspace | None = None
        self.opened: Session | None = None
        self.auditing = threading.Lock()
        self.audit: tuple[int, Findings] | None = None  # with the revision that it saw
        self.text: tuple[Path | None, TextWindows] | None = None
        self.matches: list[Match] = []
        self.comparison: Comparison | None = None
        self._views: dict[int, View] = {}
        self._numbers = itertools.count(1)

    @property
    def session(self) -> Session:
        if self.opened is None:
            raise SitemapError("No sitemap is open.")
        return self.opened

    def new_session(self, which: Which, relay: bool, *, browsing: bool) -> Session:
        if which.url is None:
            if not self.upload or not (path := self.upload.folder / f"upload{which.slot}").exists():
                raise SitemapError("Nothing was uploaded.")
            source = Source(which.name or "sitemap", content=path)
        elif which.url.startswith(SAVED):
            source = from_saved(which.url)
        else:
            source = from_address(which.url, site=which.site)
        return Session(source, Options(), browser=self.relay if relay else None, browsing=browsing)

    def file(self, number: int) -> File:
        if number >= len(self.session.registry.files):
            raise SitemapError(f"There is no file {number}.")
        return self.session.registry.files[number]

    def keep(self, view: View) -> int:
        number = next(self._numbers)
        self._views[number] = view
        for old in sorted(self._views)[:-_KEPT_VIEWS]:
            if dropped := self._views.pop(old, None):
                dropped.close()
        return number

    def view(self, number: int) -> View:
        if (view := self._views.get(number)) is None:
            raise Stale("The table has changed. Try again.")
        return view

    def stop_background(self) -> None:
        for view in list(self._views.values()):
            view.background.request()

    def close(self, but: Call | None = None) -> None:
        """Stop all work on the open sitemap, and remove its files."""
        for call in list(self.calls.values()):
            if call is not but:
                call.cancel.request()
        self.stop_background()
        session, self.opened, self.audit, self.text, self.matches = self.opened, None, None, None, []
        self._views, self.comparison = {}, None
        if session:
            session.close()


@dataclass(frozen=True)
class Handler:
    request: type[Request]
    result: type[Model]
    run: Callable[[Host, Any, Call], Model]
    inline: bool


HANDLERS: dict[str, Handler] = {}
Function = TypeVar("Function", bound=Callable[..., Model])


def handler(*, inline: bool = False) -> Callable[[Function], Function]:
    """Register a function for the request type that it is annotated with.

    An `inline` one runs in the order of arrival and must be quick; the others get a thread each.
    """

    def register(function: Function) -> Function:
        hints = get_type_hints(function)
        name = get_args(hints["request"].model_fields["type"].annotation)[0]
        HANDLERS[name] = Handler(hints["request"], hints["return"], function, inline)
        return function

    return register

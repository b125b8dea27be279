"""A transport that has the reader fetch with the user's session. Cookies and passwords stay there."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from ..base.errors import Unreadable
from ..base.messages import Message
from ..net import exchange, failures
from .protocol import FetchMessage, Number, Reply, Request


class Relay(Request):
    """The browser's answer to a `fetch`: the status and headers, then data, then an end."""

    type: Literal["relay"]
    fetch: Number
    status: Annotated[int, Field(ge=100, le=999)] | None = None
    headers: dict[str, str] = Field(default_factory=dict)
    data: Base64Bytes = b""
    end: Literal["complete", "failed", "timeout"] | None = None


class BrowserRelay:
    def __init__(self, send: Callable[[Reply], None]) -> None:
        self._send = send
        self._numbers = itertools.count(1)
        self._inboxes: dict[int, SimpleQueue[Relay]] = {}

    def deliver(self, part: Relay) -> bool:
        inbox = self._inboxes.get(part.fetch)
        if inbox:
            inbox.put(part)
        return inbox is not None

    @contextmanager
    def __call__(self, request: exchange.Request) -> Iterator[exchange.Reply]:
        from ..net.client import vet_indirect

        vet_indirect(request)
        number = next(self._numbers)
        inbox = self._inboxes[number] = SimpleQueue()
        try:
            self._send(FetchMessage(fetch=number, url=request.address.url, timeout=request.timeout))
            parts = _parts(inbox, request)
            head = next(parts)
            headers = {name.lower(): value for name, value in head.headers.items()}
            yield exchange.Reply(head.status or 0, headers, (part.data for part in parts if part.data))
        finally:
            del self._inboxes[number]


def _parts(inbox: "SimpleQueue[Relay]", request: exchange.Request) -> Iterator[Relay]:
    began = heard = time.monotonic()
    while True:
        request.cancel.check()
        if time.monotonic() - began > request.allowance:
            raise failures.past_deadline(request.allowance)
        try:
            part = inbox.get(timeout=0.1)
        except Empty:
            if time.monotonic() - heard < request.timeout + 2:
                continue
            part = None
        heard = time.monotonic()
        if part is None or part.end == "timeout":
            raise Unreadable("timeout", Message("native.relay-timeout"))
        if part.end == "failed":
            raise Unreadable("connection", Message("native.relay-failed"))
        yield part
        if part.end:
            return

"""Requests pages politely, and follows each one's redirects while they stay on the site.

A few threads take the addresses in turn, all under one `Pace`, and hand over each trail as it ends. So a page
that hangs holds up one connection and nothing else, and whatever has ended before a cancel is kept.
"""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from ..base.cancel import Cancel
from ..base.errors import Cancelled, Unreadable
from ..base.limits import MAX_REDIRECTS
from ..base.messages import Message
from ..net.address import Address, parse_address, resolve
from ..net.cookies import Cookies
from ..net.exchange import Transport
from ..net.fetch import Fetcher
from ..net.pace import Pace, seconds_to_wait
from ..net.site import Skipped
from .page import Answer, read_answer

REQUESTS_PER_SECOND = 5
_CONNECTIONS = 2  # at that rate
_TRIES = 3
_LONGEST_PAUSE = 60
_HANDED_OVER_EVERY = 0.25  # seconds
_COOKIE_ROUNDS = 3


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the `result` as far as it had come."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


@dataclass
class Trail:
    """One address, and every answer on the way to its end."""

    url: str
    answers: list[Answer]
    loops: bool = False
    refused: Skipped | None = None  # why the site policy ended it
    end: str = ""  # the last address, whether or not it was requested

    @property
    def hops(self) -> int:
        return sum(answer.location is not None for answer in self.answers)


class Visitor:
    """It serves one run, since it remembers pages: many old addresses may lead to one."""

    def __init__(
        self,
        fetcher: Fetcher,
        browser: Transport | None = None,
        *,
        use_browser: bool = False,
        rate: float = REQUESTS_PER_SECOND,
        reroute: Callable[[str], str] = str,
        starts: Iterable[str] = (),
    ) -> None:
        """`reroute` is put to each absolute redirect. The origins in `starts` tell if the site is public."""
        self.stopped: Message | None = None  # why it gave up on the rest
        self.uses_browser = use_browser and browser is not None
        self._fetcher, self._browser, self._reroute, self._starts = fetcher, browser, reroute, set(starts)
        wanted = max(_CONNECTIONS, math.ceil(_CONNECTIONS * rate / REQUESTS_PER_SECOND))
        self._connections = min(wanted, fetcher.options.concurrency)
        self._pace = Pace(self._connections, 1 / rate)
        self._pages: dict[str, Answer] = {}

    def visit_all(self, urls: Iterable[str], take: Callable[[list[Trail]], object], cancel: Cancel) -> None:
        """`take` runs in this thread. A cancel ends the visits quietly, and Ctrl-C is raised after them."""
        waiting: SimpleQueue[str] = SimpleQueue()
        for url in urls:
            waiting.put(url)
        ended: list[Trail] = []
        stop = Cancel()

        def work() -> None:
            with suppress(Cancelled, Empty):
                while not self.stopped:
                    ended.append(self.visit(waiting.get_nowait(), stop))

        def hand_over() -> None:
            if trails := ended[:]:
                take(trails)
                del ended[: len(trails)]

        with suppress(Cancelled), cancel.calling(stop.request):
            pool = ThreadPoolExecutor(self._connections)
            workers = [pool.submit(work) for _ in range(self._connections)]
            try:
                while wait(workers, _HANDED_OVER_EVERY).not_done:
                    hand_over()
                    stop.check()
            finally:
                stop.request()
                # A thread that is still looking up or dialling a host cannot be broken off, and ends later.
                pool.shutdown(wait=False)
                hand_over()
            for worker in workers:
                worker.result()

    def visit(self, url: str, cancel: Cancel) -> Trail:
        trail, cookies, seen = Trail(url, [], end=url), Cookies(), list[Address]()
        while True:
            try:
                address = self._fetcher.site.admit(trail.end)
                # Coming back to an address is no loop while cookies are being collected.
                if seen.count(address) > (_COOKIE_ROUNDS if cookies else 0) or trail.hops > MAX_REDIRECTS:
                    trail.loops = True
                    return trail
                seen.append(address)
                answer = self._pages.get(trail.end) or self._ask(trail.end, address, cookies, cancel)
            except Skipped as skipped:
                trail.refused = skipped
                return trail
            if answer.location is None:
                trail.answers.append(answer)
                if answer.status == 200:
                    self._pages[trail.end] = answer
                return trail
            if not self._is_browsers_own(address, answer):
                trail.answers.append(answer)
            following = resolve(address.url, answer.location)
            trail.end = self._reroute(following) if "//" in answer.location[:8] else following

    def _is_browsers_own(self, address: Address, answer: Answer) -> bool:
        """A browser that knows a site to be https goes there without asking, and reports it as a 307."""
        secure = parse_address(f"https:{address.url.partition(':')[2]}")
        upgraded = address != secure == parse_address(answer.location or "")
        return self.uses_browser and answer.status == 307 and upgraded

    def _ask(self, url: str, address: Address, cookies: Cookies, cancel: Cancel) -> Answer:
        browser = self._browser if self.uses_browser else None
        answer = self._ask_through(browser or self._fetcher.client, url, address, cookies, cancel)
        if answer.failure == "challenge" and self._browser and not browser:
            # The user may have passed it there.
            answer = self._ask_through(self._browser, url, address, cookies, cancel)
            self.uses_browser |= answer.failure is None
        return answer

    def _ask_through(
        self, send: Transport, url: str, address: Address, cookies: Cookies, cancel: Cancel
    ) -> Answer:
        request = self._fetcher.request(address, cancel, start=address.origin in self._starts, pages=True)
        for tries in range(1, _TRIES + 1):
            try:
                with self._pace.turn(cancel), send(cookies.added_to(request)) as reply:
                    answer = read_answer(url, reply)
            except Skipped:
                raise
            except Unreadable as failure:
                return Answer(url, failure=failure.cause)
            cookies.keep(address, reply.cookies)
            pause = seconds_to_wait(reply.headers.get("retry-after"))
            if answer.status != 429 and not (answer.status == 503 and pause):
                break
            if pause and pause > _LONGEST_PAUSE:
                self.stopped = Message("status.long-pause", host=address.host, seconds=round(min(pause, 1e9)))
                break
            self._pace.slow_down(tries if pause is None else pause)
        return answer

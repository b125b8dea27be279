"""A token by which one thread stops the work of others."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .model import Cancelled


class Cancel:
    def __init__(self) -> None:
        self._event = threading.Event()
        self._lock = threading.Lock()
        self._hooks: list[Callable[[], object]] = []

    @property
    def requested(self) -> bool:
        return self._event.is_set()

    def request(self) -> None:
        with self._lock:
            self._event.set()
            for hook in self._hooks:
                hook()

    def check(self) -> None:
        if self._event.is_set():
            raise Cancelled

    def sleep(self, seconds: float) -> None:
        self._event.wait(max(seconds, 0))
        self.check()

    @contextmanager
    def calling(self, hook: Callable[[], object]) -> Iterator[None]:
        """Let `hook` break a blocking call. It never runs after the block has ended."""
        with self._lock:
            self.check()
            self._hooks.append(hook)
        try:
            yield
        finally:
            with self._lock:
                self._hooks.remove(hook)

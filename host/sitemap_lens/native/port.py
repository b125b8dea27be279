"""Native messaging over standard input and output, made safe for threads and for Chrome's limits."""

import contextlib
import os
import struct
import sys
import threading
from typing import Any

import nativemessaging

MAX_SENT = 1_048_576  # Chrome closes the port on a longer message
MAX_RECEIVED = 64 * 1024 * 1024


class Closed(Exception):
    """The browser has gone, or the stream of messages cannot be trusted any more."""


class TooLarge(Exception):
    pass


class Port:
    def __init__(self) -> None:
        # Chrome on Windows has no standard error to pass on.
        sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
        # On Windows, loading a library can hang while another thread waits on descriptor 0.
        sys.stdin = os.fdopen(os.dup(0))
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        # Any stray output closes the port, so the port gets a copy and the original becomes standard error.
        self._output = os.fdopen(os.dup(1), "w")
        os.dup2(sys.stderr.fileno(), 1)
        self._lock = threading.Lock()

    def receive(self) -> object:
        """Raises ValueError for a message that is not JSON; the next one can still be read."""
        header = sys.stdin.buffer.peek(4)[:4]  # type: ignore[union-attr]
        if len(header) == 4 and struct.unpack("@I", header)[0] > MAX_RECEIVED:
            raise Closed(f"A message may have at most {MAX_RECEIVED:,} bytes.")
        try:
            return nativemessaging.get_message()
        except (SystemExit, struct.error) as end:
            raise Closed from end
        except RecursionError as error:
            raise ValueError("it is nested too deep") from error

    def send(self, message: dict[str, Any]) -> None:
        encoded = nativemessaging.encode_message(message)
        while len(encoded["content"]) > MAX_SENT:
            rows = message.get("result", {}).get("rows")
            if not isinstance(rows, list) or len(rows) < 2:
                raise TooLarge("The reply is too large to send to the browser.")
            del rows[len(rows) // 2 :]
            encoded = nativemessaging.encode_message(message)
        # If the browser has gone, the reading side is about to notice.
        with self._lock, contextlib.redirect_stdout(self._output), contextlib.suppress(OSError):
            nativemessaging.send_message(encoded)

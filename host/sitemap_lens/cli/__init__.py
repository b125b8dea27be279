"""The command line."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


def _interrupt(number: int, frame: object) -> None:
    raise SystemExit(128 + number)


def main() -> NoReturn:
    # Imports make many objects and no garbage; collecting during them costs a tenth of a small job.
    gc.set_threshold(200_000, 20, 100)
    # Without one, `print` would put warnings among the rows.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), _interrupt)
    from ..base.messages import word_for
    from .commands import run

    word_for("cli")
    code = run()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    # Temporary files are gone by now. Unloading DuckDB and lxml would only take time.
    os._exit(code)

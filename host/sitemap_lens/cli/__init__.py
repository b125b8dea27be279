"""The command line."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn


def main() -> NoReturn:
    # Imports make many objects and no garbage; collecting during them costs a tenth of a small job.
    gc.set_threshold(200_000, 20, 100)
    # Without one, `print` would put warnings among the rows.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    try:
        from ..base.messages import word_for
        from .commands import run

        word_for("cli")
        code = run()
    except KeyboardInterrupt:  # during the imports, before `run` handles signals
        code = 130
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    # Temporary files are gone by now. Unloading DuckDB and lxml would only take time.
    os._exit(code)

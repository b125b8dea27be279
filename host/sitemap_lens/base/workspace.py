"""A private temporary folder for each load. Those of killed processes are swept at the next start."""

import itertools
import os
import shutil
import sys
import tempfile
import threading
import time
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path

_PREFIX = "sitemap-lens-work-"
PARTIAL_SUFFIX = ".sitemap-lens-partial"
# Importing filelock takes a tenth of a small job, which is over by then. `sweep` spares young folders.
_LOCK_AFTER = 1
_YOUNG = 60


def _lock(folder: Path, held: ExitStack) -> None:
    """Raises OSError while another process holds it. The system frees it when its holder dies."""
    from filelock import FileLock

    held.enter_context(FileLock(folder / "lock", blocking=False, thread_local=False))


def _remove(folder: Path) -> None:
    with suppress(OSError):
        for stray in (folder / "strays").read_bytes().split(b"\0"):
            if stray.endswith(PARTIAL_SUFFIX.encode()):
                Path(os.fsdecode(stray)).unlink(missing_ok=True)
    # A thread that is still being cancelled may add a file while the folder goes.
    for _ in range(3):
        if folder.exists():
            shutil.rmtree(folder, ignore_errors=True)


def sweep() -> None:
    for folder in Path(tempfile.gettempdir()).glob(_PREFIX + "*"):
        with suppress(OSError):
            status = folder.lstat()
            if folder.is_symlink() or (sys.platform != "win32" and status.st_uid != os.getuid()):
                continue
            if (folder / "locked").exists():
                with ExitStack() as held:
                    _lock(folder, held)
                _remove(folder)
            elif time.time() - status.st_mtime > _YOUNG:
                _remove(folder)


class Workspace:
    def __init__(self) -> None:
        sweep()
        self.folder = folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        held, due = ExitStack(), threading.Event()
        held.callback(_remove, folder)
        self.close = closing = weakref.finalize(self, held.close)

        def claim() -> None:
            due.wait(_LOCK_AFTER)
            if closing.alive:
                _lock(folder, held)
                (folder / "locked").touch()

        self._due, self._claiming = due, threading.Thread(target=claim, daemon=True)
        self._claiming.start()
        # Closing waits for a claim that has begun, which would otherwise make the folder anew.
        held.callback(self._claiming.join)
        held.callback(due.set)
        self._numbers = itertools.count()

    def claim(self) -> None:
        """For work that will last: if this process is killed from now on, the next one removes the folder."""
        self._due.set()
        self._claiming.join()

    def new_path(self, suffix: str) -> Path:
        return self.folder / f"{next(self._numbers)}.{suffix}"

    def adopt(self, partial: Path) -> None:
        """Have an unfinished output elsewhere removed with this folder."""
        with (self.folder / "strays").open("ab") as strays:
            strays.write(os.fsencode(partial.absolute()) + b"\0")

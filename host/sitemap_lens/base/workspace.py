"""A private temporary folder for each load. Those of killed processes are swept at the next start."""

import itertools
import os
import shutil
import sys
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

_PREFIX = "sitemap-lens-work-"
PARTIAL_SUFFIX = ".sitemap-lens-partial"


def _take_lock(handle: IO[bytes]) -> None:
    """Raises OSError while another process holds it. The system frees it when its holder dies."""
    if sys.platform == "win32":
        import msvcrt

        handle.seek(0)
        msvcrt.locking(handle.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(folder: Path, lock: IO[bytes] | None = None) -> None:
    if lock:
        lock.close()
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
                with open(folder / "lock", "r+b") as lock:
                    _take_lock(lock)
                _remove(folder)
            elif time.time() - status.st_mtime > 60:
                _remove(folder)


class Workspace:
    def __init__(self) -> None:
        sweep()
        self.folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        lock = (self.folder / "lock").open("wb")
        self.close = weakref.finalize(self, _remove, self.folder, lock)
        _take_lock(lock)
        (self.folder / "locked").touch()
        self._numbers = itertools.count()

    def new_path(self, suffix: str) -> Path:
        return self.folder / f"{next(self._numbers)}.{suffix}"

    def adopt(self, partial: Path) -> None:
        """Have an unfinished output elsewhere removed with this folder."""
        with (self.folder / "strays").open("ab") as strays:
            strays.write(os.fsencode(partial.absolute()) + b"\0")

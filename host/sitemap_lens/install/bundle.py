"""The bundle's lasting copy. People delete their downloads, so the browser is never pointed at one."""

import os
import shutil
import sys
from pathlib import Path

from ..base.errors import SitemapError
from ..base.folders import data_folder

# PyInstaller keeps everything but the program in this folder beside it.
_CONTENTS = "_internal"
_REMOVE_LATER = "Wait-Process -Id $env:OWNER; Remove-Item -LiteralPath $env:FOLDER -Recurse -Force"


def is_bundle() -> bool:
    return bool(getattr(sys, "frozen", False))


def lasting_program() -> Path:
    return data_folder() / "program" / ("sitemap-lens.exe" if sys.platform == "win32" else "sitemap-lens")


def restore_environment() -> None:
    """Undoes PyInstaller's variables, with which a browser would load the bundle's libraries as its own."""
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def _fingerprint(program: Path) -> list[tuple[int, int]]:
    paths = [program, *sorted((program.parent / _CONTENTS).rglob("*"))]
    return [(path.stat().st_size, int(path.stat().st_mtime)) for path in paths if path.is_file()]


def keep_copy() -> None:
    """Copies the running bundle to its lasting place. A failure leaves the earlier copy whole."""
    running, lasting = Path(sys.executable).resolve(), lasting_program()
    if _fingerprint(running) == _fingerprint(lasting):
        return
    folder = lasting.parent
    new, old = folder.with_suffix(".new"), folder.with_suffix(".old")
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        # Only these two, as the bundle may have been unpacked among other files.
        shutil.copytree(running.parent / _CONTENTS, new / _CONTENTS, symlinks=True)
        shutil.copy2(running, new / lasting.name)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
    except OSError as error:
        if old.exists():
            old.rename(folder)
        # Windows does not rename the folder of a running program.
        advice = "Close the tabs of Sitemap Lens" if isinstance(error, PermissionError) else "Free some space"
        why = error.strerror or "some files could not be written"
        raise SitemapError(
            f"Could not copy the program to {folder}: {why}. {advice}, and try again."
        ) from error
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def remove_copy() -> None:
    """Call it last: the running program may be the one that goes."""
    folder = lasting_program().parent
    if sys.platform == "win32" and Path(sys.executable).resolve().parent == folder.resolve():
        import subprocess

        # Windows does not delete a running program, so PowerShell does once this one has ended.
        subprocess.Popen(
            ["powershell", "-NoProfile", "-Command", _REMOVE_LATER],
            env={**os.environ, "OWNER": str(os.getpid()), "FOLDER": str(folder)},
            cwd=Path.home(),
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
    elif folder.exists():
        shutil.rmtree(folder)

"""Writes a file so that it appears whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from .errors import SitemapError
from .messages import Message
from .workspace import PARTIAL_SUFFIX, Workspace


def _cannot_write(path: Path, why: str) -> SitemapError:
    return SitemapError(Message("base.cannot-write", path=str(path), why=why))


def check_writable(path: Path) -> None:
    """Lets a command fail before a long load, not after it."""
    if path.is_dir():
        raise _cannot_write(path, Message("base.is-folder"))
    if not path.exists() and not path.resolve().parent.is_dir():
        raise _cannot_write(path, Message("base.no-folder"))


def write_whole(
    path: Path, chunks: Iterable[bytes], workspace: Workspace | None = None, *, durable: bool = False
) -> None:
    """With `durable`, the file is on the disk before it gets its name, so a power cut cannot halve it."""
    check_writable(path)
    target = path.resolve()
    partial = target.with_name(f".{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            with path.open("wb") as stream:
                stream.writelines(chunks)
            return
        if workspace:
            workspace.adopt(partial)
        try:
            with partial.open("xb") as file:
                file.writelines(chunks)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _cannot_write(path, error.strerror or str(error)) from error


def chunks_of(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(512 * 1024):
            yield chunk

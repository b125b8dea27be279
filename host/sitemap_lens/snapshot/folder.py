"""The folder of snapshots that the reader and the command line share. A snapshot's name is its file's."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path

from ..base.cancel import Cancel
from ..base.errors import SitemapError, UsageError
from ..base.files import chunks_of, write_whole
from ..base.folders import snapshot_folder
from ..base.messages import Message, clipped
from ..base.results import SavedSnapshot
from ..loading.session import Session
from ..loading.source import SNAPSHOT_SUFFIX, saved_path
from ..net.address import parse_address
from .archive import header_of, pack

_UNUSABLE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.I)


def free_path(name: str) -> Path:
    if not name or len(name.encode(errors="replace")) > 200 or _UNUSABLE.search(name) or _DEVICE.match(name):
        raise UsageError(Message("snapshot.bad-name", name=clipped(name)))
    path = snapshot_folder() / (name + SNAPSHOT_SUFFIX)
    if path.exists():
        raise UsageError(Message("snapshot.name-taken", name=clipped(name)))
    return path


def _default_name(session: Session) -> str:
    address = parse_address(session.source.url or "")
    stem = _UNUSABLE.sub("-", address.host if address else session.source.file_stem)[:50]
    first = f"{stem}_{session.retrieved_at.astimezone():%Y-%m-%d_%H%M}".replace(
        ".", "-", bool(_DEVICE.match(stem))
    )
    names = itertools.chain([first], (f"{first}_{number}" for number in itertools.count(2)))
    return next(name for name in names if not (snapshot_folder() / (name + SNAPSHOT_SUFFIX)).exists())


def save(
    session: Session,
    cancel: Cancel,
    *,
    path: Path | None = None,
    name: str | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Path:
    """To `path`, or else into the shared folder, where no snapshot is ever replaced."""
    if name is not None:
        free_path(name)
    packed = pack(session, cancel, progress)
    try:
        if path is None:
            snapshot_folder().mkdir(parents=True, exist_ok=True)
            path = free_path(_default_name(session) if name is None else name)
        write_whole(path, chunks_of(packed), session.database.workspace, durable=True)
    finally:
        packed.unlink()
    return path


def _describe(path: Path) -> SavedSnapshot:
    name = path.name.removesuffix(SNAPSHOT_SUFFIX)
    try:
        header = header_of(path, name)
    except SitemapError as problem:
        return SavedSnapshot(name, None, None, 0, False, problem.message)
    except OSError as problem:
        return SavedSnapshot(
            name, None, None, 0, False, Message("loading.cannot-open", detail=problem.strerror)
        )
    time = header.retrieved_at.strftime("%Y-%m-%dT%H:%M:%SZ")
    return SavedSnapshot(name, header.source, time, header.urls, header.complete, None)


def snapshots() -> list[SavedSnapshot]:
    found = map(_describe, snapshot_folder().glob("*" + SNAPSHOT_SUFFIX))
    return sorted(found, key=lambda saved: (saved.retrieved_at or "", saved.name), reverse=True)


def rename(name: str, new_name: str) -> None:
    if new_name != name:
        saved_path(name).rename(free_path(new_name))


def delete(name: str) -> None:
    saved_path(name).unlink()

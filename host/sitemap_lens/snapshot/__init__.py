"""A load kept as one file, and the folder of such files."""

from pathlib import Path

from ..base.cancel import Cancel
from ..loading.session import Session


def restore(session: Session, path: Path, cancel: Cancel) -> None:
    """Its module imports pydantic, which a load that is no snapshot must not wait for."""
    from . import archive

    archive.restore(session, path, cancel)

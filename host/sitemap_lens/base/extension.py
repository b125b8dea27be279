"""Where the extension is, and its id."""

import base64
import hashlib
import json
import shutil
from pathlib import Path

from .errors import SitemapError
from .folders import data_folder

_PACKAGE = Path(__file__).resolve().parent.parent
_IN_WHEEL = _PACKAGE / "unpacked"


def _original() -> Path:
    for folder in (_IN_WHEEL, _PACKAGE.parent.parent):
        if (folder / "manifest.json").is_file() and (folder / "extension").is_dir():
            return folder
    raise SitemapError("The extension's files are missing. Install Sitemap Lens again.")


def copy_folder() -> Path:
    return data_folder() / "extension"


def extension_folder() -> Path:
    """The folder for “Load unpacked”: the checkout, or an up-to-date copy of what a wheel or bundle holds.

    Their own folder will not do: it may be read-only, and it moves or goes in an upgrade.
    """
    if (original := _original()) != _IN_WHEEL:
        return original
    copy = copy_folder()
    wanted = {copy / path.relative_to(original): path for path in original.rglob("*") if path.is_file()}
    for target, source in wanted.items():
        if not target.is_file() or target.read_bytes() != source.read_bytes():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
    for path in (copy / "extension").rglob("*"):
        if path.is_file() and path not in wanted:
            path.unlink(missing_ok=True)
    return copy


def update_copy() -> None:
    """After an upgrade, the first host brings the copy that the browser has loaded up to date."""
    if _IN_WHEEL.is_dir() and copy_folder().is_dir():
        extension_folder()


def remove_copy() -> None:
    if _IN_WHEEL.is_dir():
        shutil.rmtree(copy_folder(), ignore_errors=True)


def extension_id() -> str:
    """Chrome derives the id from the manifest's key: its hash, in the letters a to p."""
    key = json.loads((_original() / "manifest.json").read_bytes())["key"]
    return "".join(
        chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    )


def reserved_names() -> list[str]:
    """Top-level names that make “Load unpacked” refuse the folder."""
    names = (path.name for path in extension_folder().iterdir())
    return [name for name in names if name.startswith("_") and name not in ("_locales", "_metadata")]

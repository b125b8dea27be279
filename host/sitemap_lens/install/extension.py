"""Where the extension is, and its id."""

import base64
import hashlib
import json
from pathlib import Path

from ..model import SitemapError


def extension_folder() -> Path:
    """The folder for “Load unpacked”: the checkout, or the copy inside an installed wheel."""
    package = Path(__file__).resolve().parent.parent
    for folder in (package / "unpacked", package.parent.parent):
        if (folder / "manifest.json").is_file() and (folder / "extension").is_dir():
            return folder
    raise SitemapError("The extension's files are missing. Install Sitemap Lens again.")


def extension_id() -> str:
    """Chrome derives the id from the manifest's key: its hash, in the letters a to p."""
    key = json.loads((extension_folder() / "manifest.json").read_bytes())["key"]
    return "".join(
        chr(ord("a") + int(digit, 16)) for digit in hashlib.sha256(base64.b64decode(key)).hexdigest()[:32]
    )


def reserved_names() -> list[str]:
    """Top-level names that make “Load unpacked” refuse the folder."""
    names = (path.name for path in extension_folder().iterdir())
    return [name for name in names if name.startswith("_") and name not in ("_locales", "_metadata")]

"""Writes and removes the host's registration."""

import importlib
import json
import re
import shlex
import site
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..base.errors import UsageError
from ..base.extension import extension_id
from ..base.messages import clipped
from ..native import NAME
from .bundle import is_bundle
from .places import Place


def _registry() -> Any:
    return importlib.import_module("winreg")


def origin_of(identifier: str | None) -> str:
    if identifier is not None and not re.fullmatch("[a-p]{32}", identifier):
        raise UsageError(
            f"“{clipped(identifier)}” is not an extension id: 32 letters, as on chrome://extensions."
        )
    return f"chrome-extension://{identifier or extension_id()}/"


def _script(place: Place) -> str:
    # The browser's PATH and variables are not the shell's. -I would also hide a `pip install --user`.
    isolation = "-E -P" if site.ENABLE_USER_SITE and site.getusersitepackages() in sys.path else "-I"
    arguments = f"{isolation} -m sitemap_lens.native"
    if place.script.suffix == ".bat":
        python = sys.executable.replace("%", "%%")
        return f'@echo off\r\nchcp 65001 >nul <nul\r\n"{python}" {arguments}\r\n'
    return f"#!/bin/sh\nexec {shlex.quote(sys.executable)} {arguments}\n"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))


def obstacle() -> str | None:
    """What would make a registration succeed here and yet stay unseen by the browser."""
    if is_bundle() or "windowsapps" not in sys.base_prefix.lower():
        return None
    return (
        "This Python is the Microsoft Store's. It writes to a private copy of the registry and of AppData, "
        "which no browser sees. Use the Sitemap Lens download for Windows, or Python from python.org."
    )


def registration(place: Place) -> tuple[Path, list[str]] | None:
    """The launcher and the allowed extensions that the manifest names, if it can be read."""
    try:
        manifest = json.loads(place.manifest.read_bytes())
        return Path(manifest["path"]), list(manifest["allowed_origins"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def register(place: Place, identifier: str | None = None) -> None:
    """Extensions that were allowed stay so."""
    _, earlier = registration(place) or (None, [])
    # One malformed origin makes the browser refuse the whole manifest.
    kept = [origin for origin in earlier if re.fullmatch("chrome-extension://[a-p]{32}/", str(origin))]
    manifest = {
        "name": NAME,
        "description": "Sitemap Lens: fetches, parses and holds sitemaps for the extension",
        "path": str(place.launcher),
        "type": "stdio",
        "allowed_origins": list(dict.fromkeys([origin_of(identifier), origin_of(None), *kept])),
    }
    if not is_bundle():
        _write(place.script, _script(place))
        place.script.chmod(0o755)
    _write(place.manifest, json.dumps(manifest, indent=2) + "\n")
    if place.registry_key:
        registry = _registry()
        registry.SetValue(
            registry.HKEY_CURRENT_USER, place.registry_key, registry.REG_SZ, str(place.manifest)
        )


def is_registered(place: Place) -> bool:
    if place.registry_key:
        registry = _registry()
        try:
            return bool(
                registry.QueryValue(registry.HKEY_CURRENT_USER, place.registry_key) == str(place.manifest)
            )
        except OSError:
            return False
    return place.manifest.exists()


def unregister(place: Place) -> None:
    if place.registry_key:
        registry = _registry()
        with suppress(FileNotFoundError):
            registry.DeleteKey(registry.HKEY_CURRENT_USER, place.registry_key)
    for path in (place.manifest, place.script):
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()

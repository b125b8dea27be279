"""Checks a registration the way a browser would use it, and describes the computer for a bug report."""

import os
import platform
import sys
from contextlib import suppress
from importlib import metadata

from ..base.folders import data_folder
from . import trial
from .browsers import installed
from .bundle import is_bundle
from .places import Place
from .register import is_registered, origin_of, registration

_LIBRARIES = ("duckdb", "lxml", "pydantic", "urllib3", "truststore")
_VARIABLES = ("SITEMAP_LENS_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_")


def fault_in(place: Place, identifier: str | None = None) -> str | None:
    if not is_registered(place):
        return "The host is not registered."
    if (registered := registration(place)) is None:
        return f"The registration {place.manifest} is missing or damaged."
    launcher, origins = registered
    if (origin := origin_of(identifier)) not in origins:
        return f"The registration does not allow the extension {origin}."
    if not launcher.is_file():
        return f"The launcher {launcher} is missing."
    if not os.access(launcher, os.X_OK):
        return f"The launcher {launcher} is not executable."
    return trial.fault_of(launcher, origin, launcher.stat().st_mtime_ns)


def facts() -> dict[str, str]:
    versions = []
    for name in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions.append(f"{name} {metadata.version(name)}")
    # Only the names: a proxy's address may hold a password.
    variables = sorted(name for name in os.environ if name.upper().startswith(_VARIABLES))
    return {
        "System": platform.platform(),
        "Program": sys.executable + (" (the bundle)" if is_bundle() else ""),
        "Python": platform.python_version(),
        "Libraries": ", ".join(versions),
        "Data folder": str(data_folder()),
        "Browsers": ", ".join(map(str, installed())) or "none found",
        "Variables set": ", ".join(variables) or "none",
    }

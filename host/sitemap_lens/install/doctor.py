"""Checks a registration the way a browser would use it."""

import json
import os
import struct
import subprocess
from functools import cache
from pathlib import Path

from ..native import PROTOCOL
from .places import Place
from .register import is_registered, origin_of


def fault_in(place: Place, identifier: str | None = None) -> str | None:
    if not is_registered(place):
        return "The host is not registered."
    try:
        manifest = json.loads(place.manifest.read_bytes())
        launcher, origins = Path(manifest["path"]), list(manifest["allowed_origins"])
    except (OSError, ValueError, KeyError, TypeError):
        return f"The registration {place.manifest} is missing or damaged."
    if (origin := origin_of(identifier)) not in origins:
        return f"The registration does not allow the extension {origin}."
    if not launcher.is_file():
        return f"The launcher {launcher} is missing."
    if not os.access(launcher, os.X_OK):
        return f"The launcher {launcher} is not executable."
    return _handshake(launcher, origin, launcher.stat().st_mtime_ns)


@cache
def _handshake(launcher: Path, origin: str, written: int) -> str | None:
    """Browsers share one launcher, so each version of it is started once."""
    hello = json.dumps({"id": 1, "type": "hello", "protocol": PROTOCOL}).encode()
    try:
        run = subprocess.run(
            [str(launcher), origin],
            input=struct.pack("@I", len(hello)) + hello,
            capture_output=True,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"The host does not start: {error}"
    try:
        protocol = json.loads(run.stdout[4:])["result"]["protocol"]
    except (ValueError, KeyError, TypeError):
        said = (run.stderr or run.stdout).decode(errors="replace").strip().rpartition("\n")[2]
        return (
            f"The host does not answer the handshake. Its Python may have moved. It said: {said or 'nothing'}"
        )
    return (
        None
        if protocol >= PROTOCOL
        else f"The host is too old: it speaks protocol {protocol}, not {PROTOCOL}."
    )

"""Builds the bundle: the program with its own Python and the extension, for the system that this runs on."""

from __future__ import annotations

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

from environment import ROOT, environment, say, succeeds

_SYSTEMS = {"darwin": "macos", "win32": "windows"}
_PROCESSORS = {"amd64": "x86_64", "aarch64": "arm64"}
_OPTIONS = (
    *("--name", "sitemap-lens", "--log-level", "WARN", "--noupx"),
    # A single file would unpack itself anew for each reader tab and each worker.
    "--onedir",
    # Commands, handlers and writers are found by name, and so are chardet's stages.
    *("--collect-submodules", "sitemap_lens", "--collect-data", "sitemap_lens"),
    *("--collect-submodules", "chardet", "--collect-data", "chardet"),
    # The libraries' versions, for `doctor`, and their licences.
    *("--recursive-copy-metadata", "sitemap-lens"),
    # Libraries import these only for uses that Sitemap Lens does not have.
    *(f"--exclude-module={name}" for name in ("tkinter", "setuptools", "pkg_resources", "pip", "readline")),
)
_UNUSED = ("pycountry/locales",)


def system_name() -> str:
    processor = platform.machine().lower()
    return f"{_SYSTEMS.get(sys.platform, sys.platform)}-{_PROCESSORS.get(processor, processor)}"


def build(folder: Path, version: str) -> Path:
    # An environment of its own, as PyInstaller takes along any optional library that it finds.
    python = environment(ROOT / "build/bundle", "-e", ".", "pyinstaller>=6.10")
    say("Building the bundle")
    with tempfile.TemporaryDirectory() as work:
        unpacked = "sitemap_lens/unpacked"
        if not succeeds(
            *(str(python), "-m", "PyInstaller", *_OPTIONS),
            f"--add-data={ROOT / 'manifest.json'}{os.pathsep}{unpacked}",
            f"--add-data={ROOT / 'extension'}{os.pathsep}{unpacked}/extension",
            *("--distpath", work, "--specpath", work, "--workpath", os.path.join(work, "steps")),
            ROOT / "host/sitemap_lens/__main__.py",
        ):
            sys.exit("PyInstaller could not build the bundle.")
        name = f"sitemap-lens-{version}-{system_name()}"
        built = Path(work, "sitemap-lens").rename(Path(work, name))
        for unused in _UNUSED:
            shutil.rmtree(built / "_internal" / unused)
        shutil.copyfile(ROOT / "LICENSE", built / "LICENSE.txt")
        # A zip would lose the links and the permission to run.
        kind = "zip" if sys.platform == "win32" else "gztar"
        return Path(shutil.make_archive(str(folder.resolve() / name), kind, work, name))

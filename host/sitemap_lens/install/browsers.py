"""Finds a browser that can start a host."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..base.errors import SitemapError

VARIABLE = "SITEMAP_LENS_BROWSER"
# Those that take --load-extension come first.
_COMMANDS = (
    "chromium",
    "chromium-browser",
    "brave-browser",
    "microsoft-edge",
    "google-chrome",
    "google-chrome-stable",
)
_MAC = ("Chromium", "Brave Browser", "Microsoft Edge", "Google Chrome")
_WINDOWS = (
    "Chromium/Application/chrome.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Google/Chrome/Application/chrome.exe",
)
_FLATPAKS = ("org.chromium.Chromium", "com.google.Chrome", "com.brave.Browser", "com.microsoft.Edge")
_PLAYWRIGHT = ("chrome-linux*/chrome", "chrome-mac*/*.app/Contents/MacOS/*", "chrome-win*/chrome.exe")
CONFINED = "is a Snap or Flatpak, which cannot start a native messaging host"


def _candidates() -> Iterator[Path]:
    home = Path.home()
    yield from (Path(found) for command in _COMMANDS if (found := shutil.which(command)))
    for folder in (Path("/Applications"), home / "Applications"):
        yield from (folder / f"{name}.app/Contents/MacOS/{name}" for name in _MAC)
    roots = [os.environ.get(name) for name in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)")]
    yield from (Path(root, path) for path in _WINDOWS for root in roots if root)
    for cache in (home / ".cache", home / "Library/Caches", home / "AppData/Local"):
        for pattern in _PLAYWRIGHT:
            yield from sorted(cache.glob(f"ms-playwright/chromium-*/{pattern}"), reverse=True)
    for folder in (Path("/var/lib"), home / ".local/share"):
        yield from (folder / "flatpak/exports/bin" / name for name in _FLATPAKS)


def is_confined(browser: Path) -> bool:
    if {"snap", "flatpak"} & {*browser.parts, *browser.resolve().parts}:
        return True
    with browser.open("rb") as file:
        start = file.read(8192)
    # Ubuntu's chromium-browser is a script that starts the Snap.
    return start.startswith(b"#!") and (b"/snap/bin/" in start or b"flatpak run" in start)


def installed() -> list[Path]:
    return list(dict.fromkeys(path for path in _candidates() if path.is_file()))


def what_to_install(platform: str = sys.platform) -> str:
    if platform == "darwin":
        return "Install Google Chrome: brew install --cask google-chrome"
    if platform == "win32":
        return "Install Google Chrome: winget install Google.Chrome"
    return (
        "Install Chromium (Debian: sudo apt install chromium; Fedora: sudo dnf install chromium; "
        "Arch: sudo pacman -S chromium), or on Ubuntu the .deb of Google Chrome from google.com/chrome"
    )


def find_browser(named: str | None = None) -> Path:
    if named := named or os.environ.get(VARIABLE):
        if (path := shutil.which(named)) is None:
            raise SitemapError(f"There is no program {named}. Name the browser's program file.")
        found = [Path(path)]
    else:
        found = installed()
    if usable := next((browser for browser in found if not is_confined(browser)), None):
        return usable
    why = f"{found[0]} {CONFINED}." if found else "No Chrome, Chromium, Edge or Brave was found."
    raise SitemapError(f"{why} {what_to_install()}. Or name a browser in {VARIABLE}.")

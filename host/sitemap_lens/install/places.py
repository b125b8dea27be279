"""Where each browser looks for a native messaging host, on each system."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from ..base.folders import data_folder
from ..native import NAME
from .bundle import is_bundle, lasting_program

# Linux, macOS, Windows. Brave reads Chrome's place on macOS and Windows, which the first row covers.
_BROWSERS = {
    "Chrome": ("google-chrome", "Google/Chrome", r"Google\Chrome"),
    "Chromium": ("chromium", "Chromium", "Chromium"),
    "Edge": ("microsoft-edge", "Microsoft Edge", r"Microsoft\Edge"),
    "Brave": ("BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser", r"BraveSoftware\Brave-Browser"),
}


@dataclass(frozen=True)
class Place:
    browser: str
    manifest: Path
    script: Path  # starts the host, unless the bundle does that itself
    registry_key: str | None = None  # under HKEY_CURRENT_USER; on Windows it points to the manifest

    @property
    def launcher(self) -> Path:
        return lasting_program() if is_bundle() else self.script


def places(user_data_dir: Path | None = None, platform: str = sys.platform) -> list[Place]:
    name = f"{NAME}.json"
    if platform == "win32":
        # Windows has only the registry, which all profiles share.
        manifest, script = data_folder() / name, data_folder() / "sitemap-lens-host.bat"
        return [
            Place(browser, manifest, script, rf"Software\{folders[2]}\NativeMessagingHosts\{NAME}")
            for browser, folders in _BROWSERS.items()
        ]
    if user_data_dir:
        folder = user_data_dir.expanduser().resolve() / "NativeMessagingHosts"
        return [Place(f"the profile {folder.parent}", folder / name, folder / "sitemap-lens-host")]
    if platform == "darwin":
        base, column = Path.home() / "Library/Application Support", 1
    else:
        base, column = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"), 0
    return [
        Place(
            browser,
            base / folders[column] / "NativeMessagingHosts" / name,
            data_folder() / "sitemap-lens-host",
        )
        for browser, folders in _BROWSERS.items()
    ]

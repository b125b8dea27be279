"""Build the zip for the Chrome Web Store: python3 scripts/package.py [FOLDER]

It goes into dist/ unless a folder is named. Only the standard library is needed.
"""

import json
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_RUNTIME = (".js", ".html", ".css", ".json", ".png")
_IN_MANIFEST = ("appName", "appDescription", "actionTitle")


def members() -> tuple[str, dict[str, bytes]]:
    files = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in sorted((ROOT / "extension").rglob("*"))
        if path.suffix in _RUNTIME and not path.name.startswith(".")
    }
    # Chrome reads the manifest's words only from _locales, which the checkout does not have.
    for path in sorted(ROOT.glob("extension/locales/*/messages.json")):
        messages = json.loads(path.read_bytes())
        words = {name: messages[name] for name in _IN_MANIFEST}
        files[f"_locales/{path.parent.name}/messages.json"] = json.dumps(words, indent=2).encode()
    manifest = json.loads((ROOT / "manifest.json").read_bytes())
    # The store gives the extension its id.
    del manifest["key"]
    manifest.update(default_locale="en", name="__MSG_appName__", description="__MSG_appDescription__")
    manifest["action"]["default_title"] = "__MSG_actionTitle__"
    return manifest["version"], {"manifest.json": json.dumps(manifest, indent=2).encode(), **files}


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"
    folder.mkdir(parents=True, exist_ok=True)
    version, files = members()
    with zipfile.ZipFile(path := folder / f"sitemap-lens-extension-{version}.zip", "w") as archive:
        for name, content in files.items():
            # A ZipInfo has a fixed date, so the same sources give the same bytes.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    print(path)


if __name__ == "__main__":
    main()

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sitemap_lens import SitemapError
from sitemap_lens.base.extension import extension_id, reserved_names
from sitemap_lens.install import browsers, register
from sitemap_lens.install.places import places
from support import ROOT, run

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="would write to the real registry")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "o'home dir"
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", browsers.VARIABLE):
        monkeypatch.delenv(name, raising=False)
    return folder


def test_install_doctor_and_uninstall(home):
    before = run("doctor")
    assert (before.code, "not registered" in before.out, "Fix: sitemap-lens install" in before.out) == (
        1,
        True,
        True,
    )
    done = run("install")
    assert (done.code, "handshake" in done.out, str(ROOT) in done.out) == (0, True, True)
    manifests = [json.loads(path.read_bytes()) for path in home.rglob("NativeMessagingHosts/*.json")]
    assert [m["allowed_origins"] for m in manifests] == [[f"chrome-extension://{extension_id()}/"]] * 4
    assert run("doctor").code == 0
    assert "does not allow" in run("doctor", "--extension-id", "a" * 32).out
    Path(manifests[0]["path"]).write_text("#!/bin/sh\nexec /no/python\n")
    assert "Python may have moved" in run("doctor").out
    assert run("uninstall").code == 0
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_a_profile_of_its_own_touches_nothing_else(home, tmp_path):
    assert run("install", "--user-data-dir", tmp_path / "p", "--extension-id", "b" * 32).code == 0
    (manifest,) = (tmp_path / "p").rglob("*.json")
    assert ("b" * 32 in manifest.read_text(), home.exists()) == (True, False)
    assert run("install", "--extension-id", "nonsense").code == 2


def test_macos_has_its_own_folders(home):
    folders = [
        str(place.manifest.parent.parent.relative_to(home / "Library/Application Support"))
        for place in places(platform="darwin")
    ]
    assert folders == ["Google/Chrome", "Chromium", "Microsoft Edge", "BraveSoftware/Brave-Browser"]


def test_windows_registers_through_the_registry(monkeypatch):
    keys = {}
    registry = SimpleNamespace(
        HKEY_CURRENT_USER="HKCU",
        REG_SZ=1,
        SetValue=lambda root, key, kind, value: keys.update({key: value}),
        QueryValue=lambda root, key: keys[key],
        DeleteKey=lambda root, key: keys.pop(key),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    chrome = places(platform="win32")[0]
    register.register(chrome)
    assert keys == {
        r"Software\Google\Chrome\NativeMessagingHosts\com.sitemap_lens.host": str(chrome.manifest)
    }
    assert register.is_registered(chrome)
    assert f'"{sys.executable}" -I -m sitemap_lens.native\r\n'.encode() in chrome.launcher.read_bytes()
    register.unregister(chrome)
    assert (keys, chrome.manifest.exists()) == ({}, False)


def test_a_snap_is_named_as_the_reason(tmp_path):
    snap = tmp_path / "chromium-browser"
    snap.write_text('#!/bin/sh\nexec /snap/bin/chromium "$@"\n')
    snap.chmod(0o755)
    with pytest.raises(SitemapError, match=r"Snap or Flatpak.*Install"):
        browsers.find_browser(str(snap))


def test_the_checkout_can_be_loaded_unpacked():
    assert reserved_names() == []
    assert list(ROOT.glob("*.py")) == []

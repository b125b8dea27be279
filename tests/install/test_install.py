import json
import platform
import re
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from sitemap_lens import SitemapError
from sitemap_lens.base.extension import extension_id, reserved_names
from sitemap_lens.cli import setup
from sitemap_lens.install import browsers, bundle, doctor, register, trial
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


def test_a_second_extension_id_keeps_the_first(tmp_path):
    (place,) = places(tmp_path)
    for letter in "bcb":
        register.register(place, letter * 32)
    allowed = [origin.split("/")[2] for origin in json.loads(place.manifest.read_bytes())["allowed_origins"]]
    assert sorted(allowed) == sorted(["b" * 32, "c" * 32, extension_id()])


def test_doctor_finds_a_host_that_greets_but_cannot_work(tmp_path):
    (place,) = places(tmp_path)
    register.register(place)
    start = "import sys; sys.modules['duckdb'] = None; import sitemap_lens.native.__main__"
    place.script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{start}"\n')
    done = run("doctor", "--user-data-dir", tmp_path)
    assert done.code == 1
    assert re.search("cannot read and query a sitemap.*duckdb", done.out)


def test_a_host_that_hangs_is_given_up(tmp_path, monkeypatch):
    (place,) = places(tmp_path)
    register.register(place)
    place.script.write_text("#!/bin/sh\nexec sleep 60\n")
    monkeypatch.setattr(trial, "_PATIENCE", 0.2)
    assert "did not finish within 0.2 seconds" in doctor.fault_in(place)


def test_the_host_works_with_no_standard_error(tmp_path):
    (place,) = places(tmp_path)
    register.register(place)
    place.script.write_text(place.script.read_text().rstrip() + " 2>&-\n")
    assert doctor.fault_in(place) is None


def test_the_report_describes_the_computer_but_no_password(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://ann:s3cret@127.0.0.1:9")
    report = run("doctor").out
    wanted = [platform.python_version(), platform.machine(), f"duckdb {version('duckdb')}", "HTTPS_PROXY"]
    assert [fact for fact in wanted if fact not in report] == []
    assert "s3cret" not in report


@pytest.mark.parametrize("command", [setup.install, setup.doctor])
def test_the_microsoft_stores_python_is_named_as_the_obstacle(monkeypatch, home, command):
    store = r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.12_x64__qbz5n2kfra8p0"
    monkeypatch.setattr(sys, "base_prefix", store)
    done = CliRunner().invoke(command, standalone_mode=False)
    assert (done.exit_code or done.return_value, home.exists()) == (1, False)
    assert "Microsoft Store" in f"{done.output}{done.exception}"


def test_a_copy_that_fails_leaves_the_earlier_program_whole(tmp_path, monkeypatch):
    (download := tmp_path / "download/_internal").mkdir(parents=True)
    (program := download.with_name("sitemap-lens")).write_text("first")
    download.with_name("holiday.jpg").touch()
    monkeypatch.setattr(sys, "executable", str(program))
    bundle.keep_copy()
    lasting = bundle.lasting_program()
    assert sorted(path.name for path in lasting.parent.iterdir()) == ["_internal", "sitemap-lens"]

    def in_use(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "rename", in_use)
    bundle.keep_copy()  # the same version needs no copy
    program.write_text("the second")
    with pytest.raises(SitemapError, match="Close the tabs"):
        bundle.keep_copy()
    assert (lasting.read_text(), list(lasting.parent.parent.iterdir())) == ("first", [lasting.parent])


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

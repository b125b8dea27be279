"""Sites that only the browser can read, and trouble with the host."""

import base64
import json
import os
import signal
import sys

import pytest
from playwright.sync_api import expect

from support import index, page, redirect, reply, urlset

A = "https://a.example/"


def guarded(answer, header="Cookie", wanted="session=secret", refusal=None):
    refusal = refusal or page(status=403)
    return lambda request: (answer if request.headers.get(header) == wanted else refusal)(request)


@pytest.mark.parametrize(
    "refusal", [page(status=403), redirect("/login"), page("<h1>Just a moment</h1>", 503)], ids=range(3)
)
def test_the_browser_fetches_with_the_users_cookie_under_the_same_policy(reader, site, other, refusal):
    routes = {
        "/a.xml": reply(urlset(*(f"{A}{n}" for n in range(20_000)))),
        "/moved.xml": redirect("/b.xml"),
        "/b.xml": reply(urlset(A + "b")),
        "/away.xml": redirect(other / "x.xml"),
        "/sitemap.xml": reply(index(site / "a.xml", site / "moved.xml", site / "away.xml")),
    }
    site.routes.update({path: guarded(answer, refusal=refusal) for path, answer in routes.items()})
    reader.go(site.add("/login", page(set_cookie="session=secret; SameSite=Strict; HttpOnly")))
    reader.open_all(site / "sitemap.xml", "20,001 of 20,001 URLs")
    reader.says("3 files were fetched through your browser’s session")
    reader.says("3 of 4 files read: 1 skipped")
    assert other.paths == []
    from_host = [request for request in site.requests if "SitemapLens" in request.headers["User-Agent"]]
    assert from_host
    assert [request for request in from_host if "Cookie" in request.headers] == []
    reader.tab("Findings")
    reader.press("needs-browser")
    reader.says("a.xml, line 2")


def test_basic_authentication_stays_in_the_browser(reader, site):
    login = "Basic " + base64.b64encode(b"ann:secret").decode()
    asks = reply(status=401, www_authenticate='Basic realm="staging"')
    site["/sitemap.xml"] = guarded(reply(index(site / "a.xml")), "Authorization", login, asks)
    site["/a.xml"] = guarded(reply(urlset(A)), "Authorization", login, asks)
    reader.open_all(f"http://ann:secret@{site.host}/sitemap.xml", "1 of 1 URL")
    assert "secret" not in reader.page.url + reader.page.content()
    from_host = [request for request in site.requests if "SitemapLens" in request.headers["User-Agent"]]
    assert [request for request in from_host if "Authorization" in request.headers] == []


def test_a_site_that_the_host_can_read_needs_no_browser(reader, site):
    reader.open(site.add("/sitemap.xml", urlset(site / "a")))
    reader.tab("Findings")
    reader.says("0 errors, 0 warnings")


@pytest.fixture
def registration(profile):
    (manifest,) = profile.glob("NativeMessagingHosts/*.json")
    launcher = manifest.with_name("sitemap-lens-host")
    kept = {path: path.read_bytes() for path in (manifest, launcher)}

    def restore():
        for path, content in kept.items():
            path.write_bytes(content)

    yield manifest, launcher, restore
    restore()


OLD_HOST = """
import json, struct, sys
sys.stdin.buffer.read(4)
reply = json.dumps({"type": "result", "id": 1, "result": {"protocol": 0, "version": "0.0.1"}}).encode()
sys.stdout.buffer.write(struct.pack("@I", len(reply)) + reply)
sys.stdout.flush()
sys.stdin.buffer.read()
"""


@pytest.mark.parametrize(
    ("trouble", "title", "command"),
    [
        ("missing", "host is not installed", "sitemap-lens install"),
        ("forbidden", "does not allow this extension", "sitemap-lens install --extension-id"),
        ("old", "too old", "--upgrade"),
    ],
)
def test_trouble_with_the_host_is_named_with_its_fix(reader, site, registration, trouble, title, command):
    manifest, launcher, restore = registration
    if trouble == "missing":
        manifest.unlink()
    elif trouble == "forbidden":
        others = [f"chrome-extension://{'a' * 32}/"]
        manifest.write_text(json.dumps({**json.loads(manifest.read_bytes()), "allowed_origins": others}))
    else:
        launcher.write_text(f"#!/bin/sh\nexec '{sys.executable}' -c '{OLD_HOST}'\n")
    reader.go(site.add("/sitemap.xml", urlset(A)))
    expect(reader.page.get_by_role("heading")).to_contain_text(title)
    expect(reader.page.locator("code")).to_contain_text(command)
    restore()
    reader.press("Retry")
    reader.shows("1 of 1")


def test_with_a_host_that_lacks_a_request_the_rest_still_works(reader, site, registration):
    older = "from sitemap_lens.native import server; del server.HANDLERS['snapshots']; server.main()"
    registration[1].write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{older}"\n')
    reader.open(site.add("/sitemap.xml", urlset(A)))
    reader.tab("Snapshots")
    reader.says("The host is too old for this feature")
    assert len(reader.exported()) == 1


def test_a_host_that_dies_can_be_started_again(reader, site, registration, tmp_path):
    launcher = registration[1]
    launcher.write_text(launcher.read_text().replace("exec", f"echo $$ > '{tmp_path}/id'; exec"))
    reader.open(site.add("/sitemap.xml", urlset(A)))
    os.kill(int((tmp_path / "id").read_text()), signal.SIGKILL)
    reader.says("The host has stopped")
    reader.press("Retry")
    reader.shows("1 of 1")

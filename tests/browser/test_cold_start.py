"""A browser that is started on an address, which it may load before the extension."""

import gzip
import json
import os
import subprocess
from contextlib import contextmanager

import pytest

from browser import OFFLINE, READER
from reading import open_tabs
from sitemap_lens.base.extension import extension_folder
from sitemap_lens.install.browsers import find_browser
from styling import STYLESHEET, styled
from support import page, reply, urlset, wait_for

SITEMAP = urlset("https://a.example/")
KINDS = {
    "/sitemap.xml": reply(SITEMAP),
    "/sitemap.xml.gz": reply(gzip.compress(SITEMAP), type="application/gzip"),
    "/post-sitemap.xml": reply(styled(SITEMAP)),
    "/sitemap.txt": reply(b"https://a.example/\n", type="text/plain"),
    "/pages": reply(b"\n" + SITEMAP),
}


@contextmanager
def started_on(address, profile):
    """Gives a function that lists the tabs' addresses. Playwright would start the browser on a blank page."""
    (profile / "Default").mkdir(exist_ok=True)
    if not (preferences := profile / "Default/Preferences").exists():
        preferences.write_text(json.dumps({"download": {"default_directory": str(profile)}}))
    (written := profile / "DevToolsActivePort").unlink(missing_ok=True)
    flags = ["--headless=new", "--no-sandbox", "--no-first-run", "--remote-debugging-port=0", *OFFLINE]
    flags += ["--password-store=basic", "--use-mock-keychain"]
    flags += [f"--user-data-dir={profile}", f"--load-extension={extension_folder()}"]
    variables = {**os.environ, "XDG_CONFIG_HOME": str(profile), "XDG_CACHE_HOME": str(profile)}
    with subprocess.Popen(
        [find_browser(), *flags, address], stderr=subprocess.DEVNULL, env=variables
    ) as browser:
        try:
            port = wait_for(lambda: written.exists() and written.read_text().partition("\n")[0])
            yield lambda: open_tabs(port)
        finally:
            browser.terminate()


@pytest.fixture(scope="module", params=["new", "used"])
def used_profile(request, tmp_path_factory):
    return tmp_path_factory.mktemp("cold") if request.param == "used" else None


@pytest.mark.parametrize("path", KINDS)
def test_a_browser_started_on_a_sitemap_opens_the_reader(site, used_profile, tmp_path, path):
    site["/style.xsl"] = STYLESHEET
    with started_on(site.add(path, KINDS[path]), used_profile or tmp_path) as tabs:
        wait_for(lambda: [url.partition("?")[0] for url in tabs()] == [READER])


def test_a_browser_started_on_a_page_shows_it(site, used_profile, tmp_path):
    site["/"] = page('<script>addEventListener("load", () => setTimeout(fetch, 3000, "/later"))</script>')
    with started_on(site / "", used_profile or tmp_path) as tabs:
        wait_for(lambda: "/later" in site.paths)
        assert (tabs(), site.paths) == ([site / ""], ["/", "/later"])

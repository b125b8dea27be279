import json

from playwright.sync_api import expect

from browser import chromium
from reading import Reader
from support import ROOT


def test_the_settings_that_a_release_stored_still_hold(playwright, tmp_path):
    stored = json.loads((ROOT / "tests/release/bd27b2c/settings.json").read_bytes())
    with chromium(playwright, tmp_path) as context:
        reader = Reader(context.new_page())
        reader.start()
        switch = reader.page.get_by_label("Open sitemaps automatically")
        expect(switch).to_be_checked()
        reader.page.evaluate("(stored) => chrome.storage.local.set(stored)", stored)
        reader.start()
        reader.page.evaluate("() => chrome.storage.local.get()")
        expect(switch).not_to_be_checked()
        switch.check()
        assert reader.page.evaluate("() => chrome.storage.local.get()").keys() >= stored.keys()

"""Real Chromium, with the extension and the real host, on a throwaway profile."""

import os
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from browser import chromium
from reading import Reader

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def playwright():
    if sys.platform == "win32" and not os.environ.get("CI"):
        pytest.skip("would replace this user's registration of the host")
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def profile(tmp_path_factory):
    return tmp_path_factory.mktemp("profile")


@pytest.fixture(scope="package")
def context(playwright, profile):
    with chromium(playwright, profile) as opened:
        yield opened


@pytest.fixture
def reader(context):
    tab = Reader(context.new_page())
    yield tab
    for page in context.pages[1:]:
        page.close()
    context.clear_cookies()
    assert tab.errors == []

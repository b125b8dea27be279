"""Every view and state of the reader on the demo site: python scripts/screenshots.py FOLDER [options]

`table.png`, `findings.png` and `compare.png` are the ones in docs/. Tests take the same tour.
"""

import argparse
import json
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import sitemap_lens
from browser import READER, chromium
from sitemap_lens.base.folders import SNAPSHOTS_VARIABLE
from sitemap_lens.demo.server import demo_site

_LOCALES = Path(__file__).parent.parent / "extension/locales"


def _earlier_export(index: str, path: Path) -> Path:
    """The demo site as it might have been a while ago."""
    with sitemap_lens.load(index, only="post") as posts, sitemap_lens.load(index) as whole:
        first, second, third, *_ = posts
        whole.export(path)
    text = path.read_text(encoding="utf-8").replace(first.loc, first.loc.rstrip("/") + "-2019/")
    text = text.replace(f"{second.loc},{second.lastmod}", f"{second.loc},2025-04-02")
    text = text.replace(f"{third.lastmod},monthly,0.6", f"{third.lastmod},weekly,0.9")
    partner = "https://partner.example"
    path.write_text(f"{text}{partner}/offers/,,,,0,0,0,{partner}/sitemap.xml\n", encoding="utf-8")
    return path


def tour(page: Page, index: str, profile: Path, stop: Callable[[str], object], locale: str = "en") -> None:
    """Calls `stop` with the name of each state, once the page shows it."""
    messages = json.loads((_LOCALES / locale / "messages.json").read_bytes())

    def word(key: str) -> str:
        return str(max(re.split(r"\$\d", messages[key]["message"]), key=len).strip())

    def press(key: str) -> None:
        page.get_by_role("button", name=word(key) if key in messages else key).first.click()

    def tab(key: str) -> None:
        page.get_by_role("tab", name=word(key), exact=True).click()

    def shown(name: str, selector: str = "[role=grid] a") -> None:
        page.locator(selector).locator("visible=true").first.wait_for()
        page.locator("progress, [aria-busy]").locator("visible=true").first.wait_for(state="hidden")
        page.mouse.move(0, 0)
        stop(name)

    page.goto(index, wait_until="commit")
    shown("index")
    press("loadAll")
    shown("children", ".banner.warning")
    press("showAll")
    page.get_by_role("columnheader", name=word("column_lastmod")).dblclick()
    shown("table", "[aria-sort=descending]")
    tab("tabFindings")
    press("hreflang-code")
    shown("findings", ".finding")
    page.get_by_role("grid").press("ArrowDown")
    page.get_by_role("grid").press("Enter")
    shown("details", ".details .finding code, .details code")
    page.keyboard.press("Escape")
    page.locator(".rule-body .finding").first.click()
    page.get_by_label("XPath", exact=True).fill("//loc")
    press("run")
    shown("xpath-hint", ".summary button:has-text('d:loc')")
    press("//d:loc")
    shown("source", ".matches [role=gridcell]")
    tab("tabOverview")
    press("removeFilter")
    page.locator("button.section", has_text="/blog").first.click()
    shown("overview", ".chip")
    press("removeFilter")
    tab("tabFiles")
    page.get_by_text(word("stateTruncated"), exact=True).last.click()
    shown("files")
    tab("tabSnapshots")
    press("saveSnapshot")
    shown("snapshots", ".snapshot")
    press("dismiss")
    press("delete")
    shown("delete-dialog", "dialog")
    page.keyboard.press("Escape")
    tab("tabCompare")
    page.get_by_role("combobox", name=word("side_old")).first.select_option("file")
    page.get_by_label(word("file_old")).set_input_files(_earlier_export(index, profile / "before.csv"))
    press("compare")
    shown("compare", "[role=grid] .added")
    tab("tabTable")
    page.get_by_label(word("merge")).check()
    press("moreFormats")
    shown("formats", ".menu")
    page.keyboard.press("Escape")
    press("checkStatus")
    page.get_by_label(word("statusLimit")).fill("6")
    shown("status-dialog", "dialog")
    press("statusStart")
    shown("status", ".notice.done")
    page.get_by_label(word("filterUrls")).fill("no such thing")
    press("menu")
    shown("no-match", ".empty")
    page.goto(READER)
    shown("start", ".snapshot")
    page.get_by_label(word("startAddress")).fill(index.replace("sitemap_index.xml", "about/"))
    page.keyboard.press("Enter")
    shown("failed", "[role=alert]")
    for registration in profile.glob("NativeMessagingHosts/*.json"):
        registration.unlink()
    page.reload()
    shown("host-missing", "code")
    page.goto(f"{READER}?url={index}")
    shown("ask", "code")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--locale", default="en", choices=[path.name for path in _LOCALES.iterdir()])
    parser.add_argument(
        "--size", default="1360x760", help="in CSS pixels; 680x380 is that size at 200%% zoom"
    )
    parser.add_argument("--dark", action="store_true")
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    with demo_site() as index, tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
        os.environ[SNAPSHOTS_VARIABLE] = str(Path(profile, "snapshots"))
        with chromium(playwright, Path(profile), language=options.locale.replace("_", "-")) as context:
            page = context.new_page()
            page.on("pageerror", print)
            page.set_viewport_size({"width": width, "height": height})
            page.emulate_media(color_scheme="dark" if options.dark else "light")

            def shoot(name: str) -> None:
                page.wait_for_timeout(400)
                page.screenshot(path=options.folder / f"{name}.png")

            tour(page, index, Path(profile), shoot, options.locale)


if __name__ == "__main__":
    main()

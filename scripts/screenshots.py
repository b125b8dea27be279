"""Screenshots of the reader on the demo site: python scripts/screenshots.py FOLDER

`table.png` and `findings.png` are the ones in docs/.
"""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from browser import READER, chromium
from sitemap_lens.demo.server import demo_site


def tour(page: Page, index: str, folder: Path) -> None:
    def shoot(name: str) -> None:
        page.mouse.move(0, 0)
        page.wait_for_timeout(700)
        page.screenshot(path=folder / f"{name}.png")

    def press(name: str) -> None:
        page.get_by_role("button", name=name).first.click()

    def tab(name: str) -> None:
        page.get_by_role("tab", name=name).click()

    page.goto(index, wait_until="commit")
    page.get_by_role("grid").wait_for()
    shoot("index")
    press("Load all child sitemaps")
    shoot("children")
    press("Show all URLs")
    page.get_by_role("columnheader", name="Last modified").dblclick()
    shoot("table")
    tab("Findings")
    press("hreflang-code")
    shoot("findings")
    page.get_by_role("gridcell").nth(1).click()
    shoot("details")
    page.keyboard.press("Escape")
    press("is not an ISO 3166-1 region")
    page.get_by_label("XPath", exact=True).fill("//loc")
    press("Run")
    shoot("xpath-hint")
    press("Run //d:loc")
    shoot("source")
    press("Remove filter")
    page.emulate_media(color_scheme="dark")
    tab("Overview")
    press("/blog")
    shoot("overview-dark")
    page.emulate_media(color_scheme="light")
    tab("Files")
    page.get_by_text("Truncated", exact=True).last.click()
    shoot("files")
    tab("Table")
    press("Check status")
    page.get_by_label("Pages to check").fill("14")
    shoot("status-dialog")
    press("Start checking")
    page.get_by_text("Checked 14 URLs").wait_for()
    press("Export CSV")
    shoot("status")
    page.get_by_label("Filter URLs").fill("no such thing")
    press("More")
    shoot("no-match")
    page.goto(READER)
    shoot("start")
    page.get_by_label("Sitemap URL or site").fill(index.replace("sitemap_index.xml", "about/"))
    page.keyboard.press("Enter")
    page.get_by_role("alert").wait_for()
    shoot("failed")


def main() -> None:
    folder = Path(sys.argv[1])
    with (
        demo_site() as index,
        tempfile.TemporaryDirectory() as profile,
        sync_playwright() as playwright,
        chromium(playwright, Path(profile)) as context,
    ):
        page = context.new_page()
        page.on("pageerror", print)
        page.set_default_timeout(10_000)
        tour(page, index, folder)
        for registration in Path(profile).glob("NativeMessagingHosts/*.json"):
            registration.unlink()
        page.reload()
        page.get_by_text("sitemap-lens install").wait_for()
        page.screenshot(path=folder / "host-missing.png")


if __name__ == "__main__":
    main()

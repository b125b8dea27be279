"""The demo site against its crawl and its Search Console export."""

from pathlib import Path

from . import Tour


def _downloaded(tour: Tour, name: str) -> Path:
    path = tour.profile / name
    path.write_bytes(tour.page.request.get(tour.index.replace("sitemap_index.xml", name)).body())
    return path


def play(tour: Tour) -> None:
    page = tour.page
    tour.open_all()
    tour.tools()
    tour.press("coverageAdd")
    tour.shown("add-a-list", "dialog")
    lists = [_downloaded(tour, name) for name in ("search-console.zip", "crawl.csv")]
    page.get_by_label(tour.word("coverageFile")).set_input_files(lists)
    tour.shown("lists", "[name='show=not-crawled']")
    page.locator("[name='show=missing-traffic']").click()
    page.get_by_role("columnheader", name="Clicks").click()
    tour.shown("coverage-with-gaps", "[aria-sort=descending]")

    page.goto(tour.index.replace("sitemap_index", "product-sitemap"), wait_until="commit")
    tour.tools()
    tour.press("coverageAdd")
    page.get_by_label(tour.word("coverageFile")).set_input_files(lists)
    tour.wait("[name='show=not-crawled']")
    page.locator("[name='show=missing-traffic']").click()
    page.get_by_role("columnheader", name="Clicks").click()
    tour.shown("coverage", "[aria-sort=descending]")

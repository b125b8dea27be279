"""Snapshots, a comparison, and the start page that lists the snapshots."""

from pathlib import Path

import sitemap_lens
from browser import READER

from . import Tour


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


def play(tour: Tour) -> None:
    page = tour.page
    tour.open_all()
    tour.tab("compare")
    tour.press("saveSnapshot")
    tour.shown("snapshots", ".snapshot")
    tour.press("dismiss")
    tour.press("delete")
    tour.shown("delete-dialog", "dialog")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name=tour.word("side_old")).first.select_option("file")
    earlier = _earlier_export(tour.index, tour.profile / "before.csv")
    page.get_by_label(tour.word("file_old")).set_input_files(earlier)
    tour.press("compare")
    tour.shown("compare", "[role=grid] .added")
    page.get_by_role("grid").locator(".changed").first.click()
    tour.shown("change", ".details")
    page.keyboard.press("Escape")
    staging = tour.profile / "staging.csv"
    origin = tour.index.rpartition("/")[0]
    text = earlier.read_text(encoding="utf-8").replace(origin, "https://staging.example")
    staging.write_text(f"{text}Total,,,,,,,\n", encoding="utf-8")
    page.get_by_label(tour.word("file_old")).set_input_files(staging)
    tour.press("compare")
    page.locator(".remarks").scroll_into_view_if_needed()
    tour.shown("other-host", ".remarks")
    page.goto(READER)
    tour.shown("start", ".snapshot")

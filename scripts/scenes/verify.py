"""The demo's migration after launch: a server's rules, and the verdicts on its redirects."""

import sitemap_lens

from . import Tour


def play(tour: Tour) -> None:
    page, origin = tour.page, tour.index.rpartition("/")[0]
    with (
        sitemap_lens.load(f"{origin}/old-sitemap.xml") as old,
        sitemap_lens.load(f"{origin}/new-sitemap.xml") as new,
    ):
        sitemap_lens.suggest_redirects(old, new).export(path := tour.profile / "map.csv")
    page.goto(f"{origin}/new-sitemap.xml", wait_until="commit")
    tour.tab("compare")
    with page.expect_file_chooser() as choosing:
        tour.press("redirectsOpen")
    choosing.value.set_files(path)
    tour.press("rulesExport")
    tour.shown("rules-menu", ".menu:popover-open")
    tour.press("Shopify")
    tour.shown("rules-left-out", "dialog")
    page.keyboard.press("Escape")
    tour.press("dismiss")
    page.get_by_role("button", name=tour.word("verify"), exact=True).click()
    page.get_by_label(tour.word("verifyRate")).fill("50")
    tour.shown("verify-dialog", "dialog")
    tour.press("verifyStart")
    page.get_by_text(tour.word("verifyDone")).wait_for()
    tour.shown("verdicts", "[role=grid] .fine")

from playwright.sync_api import expect

from support import url, urlset

A = "https://a.example/"


def test_years_open_into_months_and_days_and_the_counts_follow_the_filters(reader, site):
    days = {"blog/a": "2015-06-01", "blog/b": "2024-03-01", "shop/c": "2024-03-09", "shop/d": "2024-11-30"}
    reader.open(site.add("/sitemap.xml", urlset(*(url(A + path, lastmod=day) for path, day in days.items()))))
    reader.tab("Overview")
    for bar, shown in {"2024: 3 URLs": 3, "2024-03: 2 URLs": 2, "2024-03-09: 1 URL": 1}.items():
        reader.button(bar).press("Enter")
        reader.shows(f"{shown} of 4")
        expect(reader.button(bar)).to_have_attribute("aria-pressed", "true")
        expect(reader.button(bar)).to_be_focused()
        expect(reader.page.locator(".totals")).to_contain_text(f"URLs{shown}")
    reader.press("More filters")
    reader.type("Modified until", "2024-12-31")
    reader.lists([A + "shop/c", A + "shop/d"])
    reader.page.keyboard.press("Escape")
    reader.press("All dates")
    reader.type("Filter URLs", "blog")
    expect(reader.button("2024: 1 URL")).to_have_attribute("aria-pressed", "false")
    expect(reader.button("/blog 2")).to_be_visible()
    expect(reader.button("/shop")).to_be_hidden()


def test_every_section_can_be_reached(reader, site):
    reader.open(site.add("/sitemap.xml", urlset(*(f"{A}s{n // 2:03}/{n}" for n in range(240)))))
    reader.tab("Overview")
    reader.button("Show more (70)").press("Enter")
    expect(reader.button("/s050 2")).to_be_focused()
    reader.press("Show more (20)")
    reader.press("/s119 2")
    reader.lists([A + "s119/238", A + "s119/239"])
    expect(reader.button("/s119 2")).to_have_attribute("aria-pressed", "true")

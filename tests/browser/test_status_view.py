import pytest
from playwright.sync_api import expect

from support import alternate, image, index, page, redirect, url, urlset, video


@pytest.fixture
def shop(reader, site):
    extras = image(site / "photo.jpg") + video() + alternate("en-UK", site / "blog/a")
    posts = urlset(
        url(site / "blog/a", extras, lastmod="2024-03-01"), url(site / "blog/b", lastmod="2024-05-01")
    )
    goods = urlset(url(site / "shop/c", priority="high"), site / "blog/a")
    children = site.add("/posts.xml", posts), site.add("/goods.xml", goods)
    reader.open_all(site.add("/sitemap.xml", index(*children)), "4 of 4 URLs")


@pytest.mark.usefixtures("shop")
def test_the_status_check_runs_only_on_request_and_up_to_its_limit(reader, site):
    site["/blog/a"], site["/blog/b"] = page(x_robots_tag="noindex"), redirect("/blog/a", 301)
    reader.press("Check status")
    expect(reader.page.get_by_label("Pages to check")).to_have_value("100")
    assert "/blog/a" not in site.paths
    reader.type("Pages to check", "2")
    reader.press("Start checking")
    reader.says("Checked 2 URLs")
    found = [(row["status"], row["noindex"]) for row in reader.exported()]
    assert found == [("200", "true"), ("301", ""), ("not checked", ""), ("200", "true")]
    reader.page.get_by_label("Show by status").select_option(label="Redirects")
    reader.shows("1 of 4 URLs")

import json

import pytest
from playwright.sync_api import expect

from support import alternate, image, index, url, urlset, video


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
def test_a_rule_filters_the_table_and_a_finding_leads_to_its_line(reader, site):
    reader.tab("Findings")
    reader.says("2 errors, 1 warning")
    expect(reader.grid.get_by_role("img", name="Has a finding")).to_have_count(3)
    reader.press("invalid-priority")
    reader.shows("1 of 4 URLs")
    assert [row["loc"] for row in reader.exported()] == [site / "shop/c"]
    reader.press("goods.xml, line 3")
    expect(reader.page.locator("[role=row][aria-selected=true]")).to_contain_text("<priority>high</priority>")
    assert set(site.paths) == {"/sitemap.xml", "/posts.xml", "/goods.xml", "/robots.txt"}


@pytest.mark.usefixtures("shop")
def test_a_section_or_a_bar_of_the_overview_filters_the_table(reader, site):
    reader.tab("Overview")
    expect(reader.page.locator(".totals")).to_contain_text("URLs4Distinct3Undated2")
    reader.press("/blog 3")
    reader.shows("3 of 4 URLs")
    reader.press("2024-05: 1 URL")
    reader.lists([site / "blog/b"])


@pytest.mark.usefixtures("shop")
def test_a_rows_details_load_nothing_remote_and_its_items_export(reader, site):
    reader.grid.press("ArrowDown")
    reader.grid.press("Enter")
    panel = reader.page.get_by_role("complementary", name="Row details")
    for text in ("photo.jpg", "v.mp4", "posts.xml, line 3", "goods.xml, line 4", "hreflang-code"):
        expect(panel).to_contain_text(text)
    assert "/photo.jpg" not in site.paths
    reader.press("More formats")
    assert [row["image"] for row in reader.exported("Images, one per row")] == [site / "photo.jpg"]


@pytest.mark.usefixtures("shop")
def test_the_source_view_runs_xpath_and_downloads_the_tree(reader, site):
    reader.tab("Source")
    reader.page.get_by_role("combobox", name="File").select_option(label="goods.xml")
    reader.says("<priority>")
    reader.type("XPath", "//loc")
    reader.page.keyboard.press("Enter")
    reader.press("Run //d:loc")
    matches = reader.page.get_by_role("grid", name="XPath matches").get_by_role("gridcell")
    expect(matches).to_have_text(["3", site / "shop/c", "4", site / "blog/a"])
    name, tree = reader.download("Download as JSON tree")
    assert (name, [child["name"] for child in json.loads(tree)["children"]]) == (
        "goods-tree.json",
        ["url"] * 2,
    )

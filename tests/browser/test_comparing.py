import io
import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from support import index, page, run, url, urlset

A = "https://a.example/"
pytestmark = pytest.mark.usefixtures("saved")


def test_a_site_is_snapshotted_changed_broken_and_compared(reader, site):
    posts = site.add("/posts.xml", urlset(A + "same", url(A + "edited", lastmod="2026-01-01"), A + "gone"))
    reader.open(site.add("/sitemap.xml", index(posts, site.add("/shop.xml", urlset(A + "hidden")))))
    reader.tab("Compare")
    reader.type("Snapshot name", "before")
    reader.press("Save snapshot")
    reader.says("Saved the snapshot “before” with 4 URLs")

    site["/posts.xml"] = urlset(A + "new", A + "same", url(A + "edited", lastmod="2026-02-02"))
    site["/shop.xml"] = page(status=404)
    reader.press("Compare with this")
    reader.shows("4 of 4 differences")
    expect(reader.rows.locator(".sign")).to_have_text(
        ["Added", "Not in the new sitemap", "Changed", "Unknown"]
    )
    expect(reader.rows.nth(2)).to_contain_text("2026-01-01 → 2026-02-02")
    expect(reader.page.get_by_text("Retrieved ").locator("visible=true")).to_have_count(2)
    reader.says("Addresses match exactly")
    assert "delet" not in reader.page.locator("body").inner_text().lower()
    kinds = [(row["change"], row["loc"].removeprefix(A)) for row in reader.exported()]
    assert kinds == [("added", "new"), ("absent", "gone"), ("changed", "edited"), ("unknown", "hidden")]
    command = run("diff", "snapshot:before", site / "sitemap.xml", "--format", "csv")
    assert reader.download("Export CSV") == ("sitemap-changes.csv", command.data)
    reader.press("More formats")
    assert reader.exported("Start a redirect map") == [{"from": A + "gone", "to": ""}]
    reader.press("Unknown 1")
    reader.lists([A + "hidden"])
    reader.tab("Table")
    reader.shows("2 of 2 sitemaps")


def test_an_earlier_export_compares_with_another_site_through_a_host_map(reader, site, other, tmp_path):
    (tmp_path / "old.csv").write_text("URL;Title\nhttps://old.example/a;A\nhttps://old.example/b;B\n")
    reader.open(site.add("/sitemap.xml", urlset(A)))
    reader.tab("Compare")
    reader.page.get_by_label("Old file").set_input_files(tmp_path / "old.csv")
    reader.page.get_by_role("combobox", name="New").select_option("address")
    reader.type("New sitemap URL or site", other.add("/s.xml", urlset(A + "a")))
    reader.page.get_by_text("Options").click()
    reader.type("Map hosts, as old=new", "old.example = a.example")
    reader.page.get_by_role("button", name="Compare", exact=True).click()
    reader.says("old.example counts as a.example")
    reader.lists(["https://old.example/b"])


def test_snapshots_of_the_command_line_are_opened_renamed_and_deleted(reader, site, saved):
    run("snapshot", site.add("/i.xml", index(site.add("/a.xml", urlset(A)))), "--name", "one")
    (saved / "broken.sitemaplens").write_bytes(b"PK")
    site.requests.clear()
    reader.start()
    reader.says("is damaged or cut short")
    reader.page.get_by_role("group", name="one").get_by_role("button", name="Rename").click()
    reader.type("New name", "two")
    reader.page.keyboard.press("Enter")
    reader.page.get_by_role("group", name="two").get_by_role("button", name="Open").click()
    reader.lists([A])
    reader.says(f"Snapshot “two” of {site / 'i.xml'}")
    reader.tab("Compare")
    reader.page.get_by_role("group", name="two").get_by_role("button", name="Delete").click()
    reader.page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(reader.page.get_by_role("group", name="two")).to_have_count(0)
    assert ([path.name for path in saved.iterdir()], site.paths) == (["broken.sitemaplens"], [])


def test_duplicates_merge_and_more_formats_export(reader, site):
    children = site.add("/a.xml", urlset(A, A + "b")), site.add("/b.xml", urlset(A))
    reader.open_all(site.add("/sitemap.xml", index(*children)), "3 of 3 URLs")
    reader.page.get_by_label("Merge duplicates").check()
    reader.shows("2 of 3 URLs")
    expect(reader.rows.first).to_have_text(f"{A}2a.xml, b.xml")
    reader.press("More formats")
    reader.press("Copy as table")
    reader.says("Copied 2 URLs")
    assert reader.clipboard() == run("urls", site / "sitemap.xml", "--unique", "--format", "tsv").out
    reader.press("More formats")
    name, book = reader.download("Excel workbook")
    assert (name, openpyxl.load_workbook(io.BytesIO(book))["URLs"].max_row) == ("sitemap.xlsx", 3)
    for format, label in (("parquet", "Parquet"), ("xml", "XML sitemap")):
        reader.press("More formats")
        assert (
            reader.download(label)[1]
            == run("urls", site / "sitemap.xml", "--unique", "--format", format).data
        )


def test_a_split_sitemap_downloads_as_one_archive(reader, site):
    reader.open(site.add("/sitemap.xml", urlset(*(f"{A}{n}" for n in range(50_001)))))
    reader.press("More formats")
    name, archive = reader.download("XML sitemap")
    members = zipfile.ZipFile(io.BytesIO(archive)).namelist()
    assert (name, members) == ("sitemap.zip", ["sitemap-1.xml", "sitemap-2.xml", "sitemap.xml"])
    reader.says(f"Their index expects them at {A}")

import gzip
import socket
import sys

import pytest

import sitemap_lens
from sitemap_lens.loading.folder import BuildFolder
from support import index, run, urlset

A = "https://a.example/"


@pytest.fixture(autouse=True)
def no_network(names, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("A request was made."))


@pytest.fixture
def build(tmp_path):
    def write(files):
        for name, content in files.items():
            (path := tmp_path / "dist" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "dist"

    return write


def loaded(folder, **options):
    with sitemap_lens.load(folder, **options) as sitemap:
        files = sitemap.report.files
        return [row.loc for row in sitemap], {file.url.removeprefix(A): file.state for file in files}


@pytest.mark.parametrize(
    "robots",
    [None, "User-agent: *", f"\ufeffSITEMAP: {A}sitemap-index.xml # all\r\n", "Sitemap: /sitemap-index.xml"],
)
def test_children_are_read_by_their_paths(build, robots):
    folder = build(
        {
            "sitemap-index.xml": index(A + "maps/caf%C3%A9.xml.gz?v=2", "http://www.a.example/b.xml"),
            "maps/café.xml.gz": gzip.compress(urlset(A + "1")),
            "b.xml": urlset(A + "2"),
            **({"robots.txt": robots} if robots else {}),
        }
    )
    locs, states = loaded(folder)
    assert (locs, set(states.values()), "sitemap-index.xml" in states) == ([A + "1", A + "2"], {"read"}, True)


def test_a_missing_child_is_a_gap_though_the_live_site_has_it(build, site):
    children = site.add("/a.xml", urlset(A + "live")), site / "B.xml", site / "b.xml"
    folder = build({"sitemap.xml": index(*children), "b.xml": urlset(A + "built")})
    done = run("urls", folder, "--allow-host", site.host)
    assert (done.code, done.lines, site.paths) == (3, [A + "built"], [])
    assert ("no file “a.xml”" in done.err, "no file “B.xml”" in done.err, "HTTP" in done.err) == (
        True,
        True,
        False,
    )


def test_a_child_of_another_host_is_not_taken_from_the_folder(build):
    children = A + "a.xml", A + "b.xml", "https://blog.a.example/a.xml"
    folder = build({"sitemap.xml": index(*children), "a.xml": urlset(A + "1"), "b.xml": urlset(A + "2")})
    locs, states = loaded(folder, allow_hosts=["blog.a.example"])
    assert (locs, states[children[2]]) == ([A + "1", A + "2"], "skipped")


@pytest.mark.parametrize(
    "path",
    [
        "../out.xml",
        "%2e%2e/out.xml",
        "..%2fout.xml",
        "..%5cout.xml",
        "x/../../out.xml",
        "{out}",
        "/{out}",
        "%00",
    ],
)
def test_no_address_leads_out_of_the_folder(build, tmp_path, path):
    (tmp_path / "out.xml").write_bytes(urlset(A + "outside"))
    child = A + path.format(out=(tmp_path / "out.xml").as_posix())
    locs, states = loaded(build({"sitemap.xml": index(child)}))
    assert (locs, list(states.values())) == ([], ["read", "failed"])


@pytest.mark.skipif(sys.platform == "win32", reason="Making links needs a privilege there.")
def test_links_are_followed_only_within_the_folder(build, tmp_path):
    (tmp_path / "out.xml").write_bytes(urlset(A + "outside"))
    (tmp_path / "robots.txt").write_text(f"Sitemap: {A}real/a.xml")
    links = {
        "file.xml": "../out.xml",
        "up": "..",
        "in": "real",
        "loop.xml": "loop.xml",
        "robots.txt": "../robots.txt",
    }
    children = (A + name for name in ("file.xml", "up/out.xml", "loop.xml", "in/a.xml"))
    folder = build({"sitemap.xml": index(*children), "real/a.xml": urlset(A + "inside")})
    for name, target in links.items():
        (folder / name).symlink_to(target)
    (tmp_path / "alias").symlink_to(folder)
    locs, states = loaded(tmp_path / "alias")
    assert (locs, list(states.values())) == ([A + "inside"], ["read", "failed", "failed", "failed", "read"])


@pytest.mark.parametrize("base", [A + "repo", A + "repo/", "a.example/repo"])
def test_base_url_names_a_site_under_a_path(build, base):
    folder = build(
        {"sitemap.xml": index(A + "repo/a.xml", A + "repository/a.xml"), "a.xml": urlset(A + "repo/")}
    )
    assert loaded(folder)[1]["repo/a.xml"] == "failed"
    assert loaded(folder, base_url=base) == (
        [A + "repo/"],
        {"repo/sitemap.xml": "read", "repo/a.xml": "read", "repository/a.xml": "skipped"},
    )


def test_the_folders_robots_txt_applies(build):
    robots = f"User-agent: *\nDisallow: /private\nSitemap: {A}map.xml"
    with sitemap_lens.load(build({"robots.txt": robots, "map.xml": urlset(A, A + "private")})) as sitemap:
        assert [(finding.rule, finding.loc) for finding in sitemap.check()] == [
            ("blocked-by-robots", A + "private")
        ]


def test_pages_are_found_as_a_static_server_finds_them(build):
    assert not BuildFolder(build({"sitemap.xml": urlset(A)}), None).holds_pages
    folder = BuildFolder(
        build(dict.fromkeys(["index.html", "a/index.html", "b.html", "é f.pdf", "c/x.css"], "")), None
    )
    present = ["", "?q=1", "a", "a/", "a/index.html", "b", "b.html", "%C3%A9%20f.pdf", "é f.pdf#p"]
    assert [path for path in present if not folder.has_page(A + path)] == []
    assert {folder.has_page(A + path) for path in ("A/", "c", "c/", "b.html/x", "d/e")} == {False}
    assert (folder.holds_pages, folder.has_page("https://b.example/"), folder.has_page("a")) == (
        True,
        None,
        None,
    )


def test_a_folder_without_a_sitemap_says_so(build):
    with pytest.raises(sitemap_lens.NothingRead, match="dist: No sitemap was found in the folder"):
        loaded(build({"index.html": "<!doctype html><p>Home"}))


def test_a_sitemap_that_the_build_left_empty_is_named(build):
    with pytest.raises(sitemap_lens.NothingRead, match=r"sitemap\.xml: It is empty"):
        loaded(build({"sitemap.xml": ""}))
    states = loaded(build({"sitemap-index.xml": urlset(A)}))[1]
    assert states == {"sitemap.xml": "failed", "sitemap-index.xml": "read"}


def test_a_page_that_redirects_to_the_sitemap_is_no_gap(build):
    page = '<html><meta http-equiv="refresh" content="0; url=/sitemap_index.xml">'
    folder = build({"sitemap.xml/index.html": page, "sitemap_index.xml": urlset(A)})
    assert loaded(folder) == ([A], {"sitemap_index.xml": "read"})


def test_a_local_index_points_to_its_folder(build):
    done = run("urls", build({"i.xml": index(A + "a.xml")}) / "i.xml")
    assert (done.code, "build folder" in done.err, "allow" in done.err.lower()) == (3, True, False)

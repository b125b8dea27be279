import csv
import io
import json
from itertools import pairwise

import duckdb
import pytest

import sitemap_lens
from support import alternate, image, index, page, redirect, run, url, urlset

A = "https://a.example/"


def test_check_groups_findings_worst_first_and_sets_the_exit_code():
    data = urlset(A + "x#top", *(url(f"{A}{n}", priority="high") for n in range(2000)))
    done = run("check", "-", input=data)
    assert (done.code, done.lines[0]) == (
        4,
        "error invalid-priority (2,000): Priority is not from 0.0 to 1.0",
    )
    assert len(done.lines) < 30
    found = json.loads(run("check", "-", "--format", "json", input=data).out)
    assert list(found[0]) == ["rule", "severity", "sitemap", "line", "loc", "message"]
    assert [(f["severity"], f["line"]) for f in (found[0], found[-2], found[-1])] == [
        ("error", 4),
        ("error", 2003),
        ("note", 3),
    ]
    table = run("check", "-", "--format", "csv", "--no-bom", "--ignore", "invalid-priority", input=data)
    assert (table.code, [row["rule"] for row in csv.DictReader(table.lines)]) == (0, ["suspicious-url"])
    assert run("check", "-", "--ignore", "no-such-rule", input=data).code == 2
    assert run("check", "-", "--format", "json", input=urlset(A)).out == "[]\n"
    assert run("check", "-", input=index(A)).code == 3


def test_a_rule_filters_the_rows():
    data = urlset(A + "1", f"<url><loc>{A}?a&b</loc></url>", A + "2")
    assert run("urls", "-", "--rule", "malformed-xml", input=data).lines == [A + "?a&b"]


def test_the_overview_counts_sections_and_dates():
    dated = [
        ("blog/1", "2026-01-31"),
        ("blog/x/2", "2026-03-20"),
        ("blog", "2026-03-01"),
        ("blogs?a=/b", "x"),
    ]
    data = urlset(*(url(A + path, image("i"), lastmod=day) for path, day in dated), A + "blog/1")
    with sitemap_lens.load(data) as sitemap:
        totals = sitemap.overview()
        assert (totals.urls, totals.unique_urls, totals.undated, totals.images) == (5, 4, 2, 4)
        assert [(bar.label, bar.urls) for bar in totals.dates] == [
            ("2026-01", 1),
            ("2026-02", 0),
            ("2026-03", 2),
        ]
        assert [sitemap.count(modified_since=b.since, modified_until=b.until) for b in totals.dates] == [
            1,
            0,
            2,
        ]
        sections = sitemap.sections("a.example")
        assert [(s.path, s.urls, s.has_sections) for s in sections] == [
            ("a.example/blog", 4, True),
            ("a.example/blogs", 1, False),
        ]
        assert [sitemap.count(section=section.path) for section in sections] == [4, 1]
    assert json.loads(run("overview", "-", "--format", "json", input=data).out)["sections"][1] == {
        "path": "a.example/blog",
        "urls": 4,
    }
    assert "a.example/blog" in run("overview", "-", input=data).out


def test_details_name_every_listing():
    data = urlset(url(A, image("i", "<image:title>t</image:title>") + alternate("en", A)), A + "b", A)
    shown = json.loads(run("details", "-", A, input=data).out)
    assert [(listing["line"], listing["images"]) for listing in shown["listings"]] == [
        (3, [{"loc": "i", "title": "t"}]),
        (5, []),
    ]
    assert [finding["rule"] for finding in shown["findings"]] == ["duplicate-url", "retired-tag"]


@pytest.mark.parametrize(
    ("expression", "lines"),
    [
        ("//d:loc", [f"3\t{A}1", f"4\t{A}2"]),
        ("//sm:url[sm:priority > 0.5]/sm:loc/text()", [f"4\t{A}2"]),
        ("//image:loc | //xhtml:link/@href", ["3\ti", "3\th"]),
        ("count(//d:url)", ["2"]),
        ("//d:url[2]", [f"4\t{url(A + '2', priority=0.9)}"]),
    ],
)
@pytest.mark.parametrize("junk", [b"", b"junk&"])
def test_xpath_lists_each_match_with_its_line(expression, lines, junk):
    data = junk + urlset(url(A + "1", image("i") + alternate("en", "h")), url(A + "2", priority=0.9))
    assert run("xpath", "-", expression, input=data).lines == lines


@pytest.mark.parametrize(
    ("expression", "suggestion"),
    [
        ("//loc", "//d:loc"),
        (
            "//url[contains(loc, 'a') and not(@loc)]/child::loc",
            "//d:url[contains(d:loc, 'a') and not(@loc)]/child::d:loc",
        ),
        ("//nothing", None),
    ],
)
def test_xpath_explains_the_namespace_trap(expression, suggestion):
    with sitemap_lens.load(urlset(A)) as sitemap:
        result = sitemap.xpath(expression)
    assert (result.matches, result.suggestion, "namespace" in result.hint) == (
        [],
        suggestion,
        bool(suggestion),
    )


def test_xpath_errors_are_named():
    assert run("xpath", "-", "//[", input=urlset(A)).code == 2
    assert "plain text" in run("xpath", "-", "//a", input=A.encode()).err


def test_convert_keeps_the_structure_and_source_the_lines(site):
    data = (
        b'<urlset xmlns="urn:u" xmlns:x="urn:x">\n<url><loc> a </loc><x:b x:c="1">t<i/>u</x:b></url></urlset>'
    )
    mixed = {"name": "x:b", "attributes": {"x:c": "1"}, "children": ["t", {"name": "i"}, "u"]}
    site["/sitemap.xml"] = data
    assert json.loads(run("convert", site.origin).out) == {
        "name": "urlset",
        "attributes": {"xmlns": "urn:u", "xmlns:x": "urn:x"},
        "children": [{"name": "url", "children": [{"name": "loc", "text": "a"}, mixed]}],
    }
    assert run("source", "-", input=data).lines[1].startswith("2\t<url>")


def test_the_status_check_reports_each_page_and_stays_on_the_site(site, other):
    locs = [
        other / "away",
        site.add("/ok", page('<link rel="canonical" href="/ok">')),
        site.add("/moved", redirect(other / "new", 301)),
        site.add("/meta", page('<META name="Robots" content="follow, NOINDEX"><link rel=canonical href=ok>')),
        site.add("/header", page(x_robots_tag="googlebot: noindex", link='</ok>; rel="canonical"')),
        site.add("/for-others", page(x_robots_tag="otherbot: nofollow, noindex")),
        site / "gone",
        site / "past-the-limit",
    ]
    done = run("status", site.add("/s.xml", urlset(*locs)), "--limit", 6, "--format", "json")
    assert [
        tuple(row[name] for name in ("status", "redirect", "noindex", "canonical"))
        for row in json.loads(done.out)
    ] == [
        ("not checked", None, None, None),
        (200, None, False, site / "ok"),
        (301, other / "new", None, None),
        (200, None, True, site / "ok"),
        (200, None, True, site / "ok"),
        (200, None, False, None),
        (404, None, False, None),
        ("not checked", None, None, None),
    ]
    assert (len(site.paths), other.paths) == (7, [])
    assert min(later.at - earlier.at for earlier, later in pairwise(site.requests[1::5])) > 0.5


def test_a_sample_spreads_across_sections_and_results_filter(site):
    site.fallback = page()
    locs = [site / f"{section}/{n}" for section in "abc" for n in range(20)]
    with sitemap_lens.load(site.add("/s.xml", urlset(*locs))) as sitemap:
        assert site.paths == ["/s.xml"]
        assert sitemap.check_status(3, sample=True).checked == 3
        assert sorted(path[1] for path in site.paths[1:]) == ["a", "b", "c"]
        assert [sitemap.count(status=status) for status in ("ok", "problem", "unchecked")] == [3, 0, 57]
        sitemap.export(table := io.BytesIO(), "csv")
        assert table.getvalue().count(b"not checked") == 57


def test_addresses_that_collide_under_duckdbs_hash_are_told_apart():
    locs = [
        f"https://a.example/page-{a}-abcdef{b}-abcdefgh"
        for a in "abcdefghijklmnopqrstuvwxyz"
        for b in "0123456789xyz"
    ]
    alike = duckdb.sql(
        "SELECT list(loc) FROM unnest($1) t(loc) GROUP BY hash(loc) ORDER BY count(*) DESC", params=[locs]
    )
    one, other = [*alike.fetchall()[0][0], *locs][:2]
    with sitemap_lens.load(urlset(url(one, alternate("en", other)))) as sitemap:
        assert [finding.rule for finding in sitemap.check()] == ["hreflang-self"]


def test_xpath_gives_the_right_line_beyond_line_65535():
    entry = "<!-- <url> -->\n<url>\n<loc><![CDATA[https://a.example/<a>]]></loc>\n<x/>\n\n</url>"
    for damage in (b"", b"&"):
        with sitemap_lens.load(urlset(*[entry] * 12_000).replace(b"<x/>", b"<x/>" + damage, 1)) as sitemap:
            matches = sitemap.xpath("//d:url[last()] | //d:url[last()]/*").matches
        assert [match.line for match in matches] == [71_998, 71_999, 72_000]

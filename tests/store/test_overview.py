import json

import sitemap_lens
from support import image, run, url, urlset

A = "https://a.example/"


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

import json
from datetime import date

import sitemap_lens
from sitemap_lens.store.overview import levels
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


def test_a_year_opens_into_months_and_a_month_into_days():
    days = {date(2019, 6, 1): 1, date(2024, 2, 29): 2, date(2024, 2, 1): 3, date(2024, 12, 31): 4}

    def shape(since=None, until=None):
        return [
            (len(level), {b.label: b.urls for b in level if b.urls}) for level in levels(days, since, until)
        ]

    years, months = (2, {"2019": 1, "2024": 9}), (12, {"2024-02": 5, "2024-12": 4})
    assert shape() == shape(date(2019, 1, 1), date(2024, 1, 1)) == shape(date(2024, 1, 1)) == [years]
    assert shape(date(2024, 1, 1), date(2024, 12, 31)) == [years, months]
    february = (29, {"2024-02-01": 3, "2024-02-29": 2})
    assert shape(date(2024, 2, 29), date(2024, 2, 29)) == [years, months, february]
    assert levels({}, date(2024, 1, 1), date(2024, 1, 1)) == []

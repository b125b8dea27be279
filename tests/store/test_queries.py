import io
import json
from contextlib import closing
from datetime import date, datetime

import pytest

import sitemap_lens
from sitemap_lens.base.cancel import Cancel
from sitemap_lens.base.dates import read_date
from sitemap_lens.store import database
from support import alternate, image, index, news, url, urlset, video

A = "https://a.example/"


def paths(sitemap, **filters):
    return [row.loc.removeprefix(A) for row in sitemap.rows(**filters)]


def exported(data, format, **options):
    with sitemap_lens.load(data, follow=False) as sitemap:
        sitemap.export(out := io.BytesIO(), format, **options)
    return out.getvalue().decode()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("BLOG", ["Blog/1"]),
        ("блог", ["%D0%91%D0%BB%D0%BE%D0%B3", "БЛОГ", "%d0%b1%d0%bb%d0%be%d0%b3%FF"]),
        ("%d0%91", ["%D0%91%D0%BB%D0%BE%D0%B3"]),
        ("a b", ["a%20b"]),
        ("_", ["x_y"]),
        (".*", []),
        ("'; DROP TABLE rows; --\0", []),
        ("o'k", ["o'k"]),
    ],
)
def test_the_text_filter_is_literal_caseless_and_decodes(text, expected):
    names = [
        "Blog/1",
        "%D0%91%D0%BB%D0%BE%D0%B3",
        "БЛОГ",
        "%d0%b1%d0%bb%d0%be%d0%b3%FF",
        "a%20b",
        "x_y",
        "o'k",
    ]
    with sitemap_lens.load(urlset(*(A + name for name in names))) as sitemap:
        assert paths(sitemap, contains=text) == expected
        assert sitemap.count(contains=text) == len(expected)


@pytest.mark.parametrize(
    ("written", "day", "instant"),
    [
        ("2026", "2026-01-01", "2026-01-01"),
        ("2026-03", "2026-03-01", "2026-03-01"),
        ("2026-03-14T23:30-05:00", "2026-03-14", "2026-03-15T04:30"),
        ("2026-03-14 16:05:00", "2026-03-14", "2026-03-14T16:05"),
        ("2026-03-14 16:05:00 +0100", "2026-03-14", "2026-03-14T15:05"),
        ("2026/3/14", "2026-03-14", "2026-03-14"),
        ("14.03.2026", "2026-03-14", "2026-03-14"),
        ("14/03/2026", "2026-03-14", "2026-03-14"),
        ("3/14/2026 4:05 PM", "2026-03-14", "2026-03-14T16:05"),
        ("Sat, 14 Mar 2026 16:05:00 PST", "2026-03-14", "2026-03-15T00:05"),
        ("14 Mar 26 16:05:00 +0100", "2026-03-14", "2026-03-14T15:05"),
        ("March 14, 2026", "2026-03-14", "2026-03-14"),
        ("Sat Mar 14 16:05:00 UTC 2026", "2026-03-14", "2026-03-14T16:05"),
        ("2026年3月14日", "2026-03-14", "2026-03-14"),
    ],
)
def test_unambiguous_dates_are_understood(written, day, instant):
    assert read_date(written) == (date.fromisoformat(day), datetime.fromisoformat(instant))


@pytest.mark.parametrize(
    "written", ["03/04/2026", "03-04-2026", "2026-02-30", "0000-00-00", "yesterday", "1773500000"]
)
def test_other_dates_are_never_guessed(written):
    assert read_date(written) is None


def test_the_date_filter_uses_the_day_as_written_and_sorting_the_instant():
    dates = {
        "late": "2026-03-13T23:30:00-05:00",
        "none": None,
        "early": "2026-03-14T00:30:00+09:00",
        "doubt": "03/04/2026",
        "local": "14.03.2026",
        "month": "2026-03",
        "same": "2026-03-14",
    }
    entries = (url(A + name, **({"lastmod": day} if day else {})) for name, day in dates.items())
    with sitemap_lens.load(urlset(*entries)) as sitemap:
        assert paths(sitemap, modified_since="2026-03-14") == ["early", "local", "same"]
        assert sitemap.undated(modified_since="2026-03-14") == 2
        assert sitemap.undated(modified_since="2026-03-14", contains="none") == 1
        assert paths(sitemap, sort="lastmod") == ["month", "early", "local", "same", "late", "none", "doubt"]
        assert paths(sitemap, sort="lastmod:desc") == [
            "late",
            "local",
            "same",
            "early",
            "month",
            "none",
            "doubt",
        ]


def test_priority_sorts_as_a_number_and_unique_keeps_the_first():
    entries = (
        url(A + name, priority=value)
        for name, value in zip("abcda", [".9", "1", "NaN", "0,2", "0"], strict=True)
    )
    with sitemap_lens.load(urlset(*entries)) as sitemap:
        assert [row.priority for row in sitemap] == [0.9, 1, None, 0.2, 0]
        assert paths(sitemap, sort="priority:desc", unique=True) == ["b", "a", "d", "c"]


def test_csv_and_tsv_are_safe_for_spreadsheets():
    data = urlset(url(f'{A}a,"b"', lastmod="=1+1", changefreq="x\ty", priority="-1"), "@cmd", f"{A}c\nd")
    assert exported(data, "csv") == (
        f'\ufeffloc,lastmod,changefreq,priority\r\n"{A}a,""b""",\'=1+1,x\ty,\'-1\r\n\'@cmd,,,\r\n"{A}c\nd",,,\r\n'
    )
    assert exported(data, "csv", bom=False).startswith("loc,")
    assert exported(data, "tsv").split("\n")[:2] == [
        "loc\tlastmod\tchangefreq\tpriority",
        f'{A}a,"b"\t\'=1+1\t"x\ty"\t\'-1',
    ]
    assert exported(data, "txt") == f'{A}a,"b"\n@cmd\n{A}c%0Ad\n'


def test_columns_appear_where_the_source_has_any():
    data = urlset(url(A, image("i") + image("j") + alternate("de", "h") + video() + news("2026")), A + "b")
    assert exported(data, "csv", contains="/b").split() == [
        "\ufeffloc,lastmod,changefreq,priority,images,alternates,videos",
        f"{A}b,,,,0,0,0",
    ]
    first, second = json.loads(exported(data, "json"))
    assert (first["images"], first["alternates"]) == (["i", "j"], [{"hreflang": "de", "href": "h"}])
    assert (first["videos"][0]["title"], first["news"]["title"], second["videos"], second["news"]) == (
        "T",
        "T",
        [],
        None,
    )
    plain = {"loc": A, "lastmod": None, "changefreq": None, "priority": None, "images": [], "alternates": []}
    assert json.loads(exported(urlset(A), "jsonl")) == plain
    assert json.loads(exported(urlset(A), "json", contains="nothing")) == []
    assert exported(index(A), "tsv") == f"loc\tlastmod\n{A}\t\n"


def test_items_are_exported_one_to_a_row():
    data = urlset(
        url(A, image("i", "<image:title>caption</image:title>") + image("j") + alternate("de", "h") + video())
    )
    assert exported(data, "csv", items="images").split()[1:] == [f"{A},i,caption,,,", f"{A},j,,,,"]
    assert json.loads(exported(data, "json", items="alternates")) == [
        {"loc": A, "hreflang": "de", "href": "h"}
    ]
    assert exported(data, "txt", items="videos") == "https://a.example/v.mp4\n"


def test_a_huge_value_survives():
    with sitemap_lens.load(urlset(A + "x" * 11_000_000, A)) as sitemap:
        assert [len(row.loc) for row in sitemap.rows(sort="loc")] == [len(A), len(A) + 11_000_000]


@pytest.mark.parametrize(
    "filters", [{"sort": "size"}, {"sort": "loc:up"}, {"modified_since": "03/04/2026"}, {"rule": "x"}]
)
def test_a_wrong_filter_is_a_usage_error(filters):
    with sitemap_lens.load(urlset(A)) as sitemap, pytest.raises(sitemap_lens.UsageError):
        sitemap.rows(**filters)


def test_rows_outlive_a_sitemap_that_no_name_holds(scratch):
    rows = sitemap_lens.load(urlset(A)).rows()
    assert [row.loc for row in rows] == [A]


def test_work_that_cannot_spill_gets_more_memory_unless_the_user_set_a_cap(monkeypatch):
    monkeypatch.setattr(database, "_MEGABYTES", 20)
    greedy = "SELECT len(list(range::TEXT || repeat('x', 100))) FROM range(400000)"
    with closing(database.Database()) as store:
        assert store.query(greedy, Cancel(), tables=False) == [(400_000,)]
    monkeypatch.setenv(database.MEMORY_VARIABLE, "20MB")
    with closing(database.Database()) as store, pytest.raises(sitemap_lens.SitemapError, match="more memory"):
        store.query(greedy, Cancel(), tables=False)

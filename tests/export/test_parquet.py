from datetime import date

import duckdb

import sitemap_lens
from support import alternate, image, url, urlset

A = "https://a.example/"


def test_parquet_is_typed(tmp_path):
    data = urlset(
        url(A, image(A + "i") + alternate("de", A), lastmod="2026-03-14T23:30:00-05:00", priority=".5")
    )
    sitemap_lens.load(data).export(tmp_path / "o.parquet")
    cells = "lastmod_date, epoch(lastmod_utc), priority, images, alternates"
    assert duckdb.read_parquet(str(tmp_path / "o.parquet")).select(cells).fetchall() == [
        (date(2026, 3, 14), 1773549000, 0.5, [A + "i"], [{"hreflang": "de", "href": A}])
    ]

"""A crawl and a Search Console export of the demo shop, to set its sitemap against."""

import csv
import io
import random
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence

from .sitemaps import PLANTS


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _crawled(url: str) -> list[object]:
    """It agrees with what the demo's server answers."""
    faults = {"hostas": "Client Error", "-in-winter": "Noindex", "/large-": "Canonicalised"}
    fault = next((name for mark, name in faults.items() if mark in url), "")
    status, indexability = 404 if "hostas" in url else 200, "Non-Indexable" if fault else "Indexable"
    return [url, "text/html; charset=utf-8", status, indexability, fault, url.rstrip("/").count("/") - 2]


def exports(origin: str, sitemaps: Mapping[str, bytes]) -> dict[str, bytes]:
    """By their paths. No link leads to the archive, and the sitemap forgets the guides."""
    text = b"".join(sitemaps[f"/{kind}-sitemap.xml"] for kind in ("post", "product", "page")).decode()
    pages = list(dict.fromkeys(re.findall("<loc>(.*?)</loc>", text)))
    forgotten = [*(f"{origin}/guides/{plant}/" for plant in PLANTS[:8]), f"{origin}/en/about"]
    crawl = ["Address", "Content Type", "Status Code", "Indexability", "Indexability Status", "Crawl Depth"]
    chance = random.Random(7)
    visited = [*chance.sample(pages, 60), *forgotten[2:], f"{origin}/en/?utm_source=newsletter"]
    clicks = sorted(((int(chance.expovariate(1 / 300)), url) for url in visited), reverse=True)
    performance = [
        [url, count, shown, f"{count / shown:.2%}", round(chance.uniform(1, 30), 2)]
        for count, url in clicks
        if (shown := count * chance.randint(8, 40) + 25)
    ]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(
            "Pages.csv", _csv([["Top pages", "Clicks", "Impressions", "CTR", "Position"], *performance])
        )
        archive.writestr("Filters.csv", _csv([["Filter", "Value"], ["Date", "Last 3 months"]]))
    return {
        "/crawl.csv": _csv([crawl, *map(_crawled, [*pages, *forgotten])]),
        "/search-console.zip": packed.getvalue(),
    }

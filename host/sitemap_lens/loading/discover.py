"""Finds a site's sitemaps: from robots.txt, else at the usual addresses."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ..base.cancel import Cancel
from ..base.messages import Message, joined, listed
from ..net.address import Address
from ..parse.file import text_of
from ..parse.parsed import Parsed
from ..parse.rows import Child
from .files import File
from .reading import Reader

USUAL = ("/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/sitemap-index.xml", "/sitemapindex.xml")
# These mostly repeat one of the above in another form, so they are tried only if none exists.
RARER = (
    "/sitemap.xml.gz",
    "/sitemap_index.xml.gz",
    "/sitemap/sitemap.xml",
    "/sitemap.txt",
    "/sitemap.php",
    "/",
)
_INCONCLUSIVE = ("server", "rate-limited", "timeout", "deadline", "connection")


def probe(
    reader: Reader, robots: File, site: Address, connections: int, cancel: Cancel
) -> tuple[File, list[File]]:
    """For a site whose robots.txt names no sitemap: the root that stands for it, and the files found."""

    def read(path: str) -> File:
        return reader.remote(File(0, site.origin + path), cancel)

    with ThreadPoolExecutor(connections) as pool:
        tried = list(pool.map(read, USUAL))
    for path in RARER:
        if not any(map(_is_sitemap, tried)):
            tried.append(read(path))
    # A catch-all answers every address alike, and aliases are common: keep each content once.
    distinct = {_digest(file): file for file in reversed(tried) if _is_sitemap(file)}
    found = [
        file for file in tried if file in distinct.values() or file.cause in ("off-site", "limit", "gzip")
    ]
    if not distinct:
        found = found[:1]
    if not found:
        blocked = next((file for file in tried if file.cause not in ("not-found", "html", "empty")), None)
        reason = Message("loading.no-sitemap", host=site.authority, paths=listed(USUAL[:3]))
        if blocked and blocked.state == "failed":
            reason = joined(reason, Message("loading.about", url=blocked.url, reason=blocked.reason))
        return replace(robots, state="failed", cause="no-sitemap", reason=reason, parsed=None), []

    parsed = replace(robots.parsed or Parsed("robots"), children=[Child(file.url, "", 0) for file in found])
    root = replace(robots, parsed=parsed, listing=reader.listing(robots.url, parsed), final_url=site.origin)
    if robots.parsed:
        root.reason = Message("loading.usual-tried")
    elif robots.cause in _INCONCLUSIVE:
        root.reason = joined(robots.reason, Message("loading.may-name-more"))
    else:
        root.state, root.hidden, root.cause, root.reason = "read", True, None, None
    return root, found


def _is_sitemap(file: File) -> bool:
    return file.kind not in (None, "robots")


def _digest(file: File) -> bytes:
    return hashlib.sha256(text_of(file.body.read_bytes()) if file.body else b"").digest()

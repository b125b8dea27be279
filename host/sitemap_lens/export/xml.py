"""The rows as a valid sitemap, split under an index where they pass the protocol's limits."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote
from xml.sax.saxutils import escape

from ..audit.files import MAX_BYTES, MAX_ENTRIES
from ..audit.media import MAX_NEWS
from ..base.errors import UsageError
from ..base.messages import excerpt
from ..base.terms import SITEMAP_NAMESPACE
from ..net.address import parse_address
from ..parse.vocabulary import USUAL_NAMESPACES
from ..store import sql
from .job import Files, Job
from .xml_entries import EntryWriter

_PREFIXES = {"alternates": "xhtml", "images": "image", "videos": "video", "news": "news"}


def _frame(root: str, prefixes: list[str]) -> tuple[bytes, bytes]:
    declared = "".join(f' xmlns:{prefix}="{USUAL_NAMESPACES[prefix]}"' for prefix in prefixes)
    start = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{SITEMAP_NAMESPACE}"{declared}>\n'
    return start.encode(), f"</{root}>\n".encode()


def _entries(job: Job, writer: EntryWriter) -> Iterator[bytes]:
    cells = f"loc, lastmod, changefreq, priority, {sql.PRIORITY}, images, alternates, videos, news, sitemap"
    # The days come with the table.
    job.view.shown(job.cancel)
    for ready, *row in job.select(f"{writer.as_it_stands()}, {cells}"):
        if entry := ready or writer.entry(row):
            job.count_row()
            yield entry.encode()


def _groups(entries: Iterator[bytes], room: int) -> Iterator[list[bytes]]:
    group: list[bytes] = []
    size = news = 0
    for entry in entries:
        is_news = b"<news:news>" in entry
        if group and (len(group) == MAX_ENTRIES or size + len(entry) > room or news + is_news > MAX_NEWS):
            yield group
            group, size, news = [], 0, 0
        group.append(entry)
        size, news = size + len(entry), news + is_news
    yield group


def _base_url(job: Job) -> str:
    """By default, the root of the commonest host."""
    if job.base_url:
        return job.base_url.rstrip("/") + "/"
    rows = job.view.shown(job.cancel)
    origins = f"SELECT {sql.ORIGIN} FROM {rows} GROUP BY ALL ORDER BY count(*) DESC, 1 LIMIT 100"
    found = [origin for (origin,) in job.view.database.query(origins, job.cancel)]
    address = next(filter(None, map(parse_address, [*found, job.session.source.url or ""])), None)
    return f"{address.origin}/" if address else "https://example.com/"


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in (+counts).items())


def write(job: Job) -> Files:
    if job.items:
        raise UsageError("A sitemap holds pages, not one row for each item. Choose another format.")
    if job.base_url and not parse_address(job.base_url):
        raise UsageError(f"{excerpt(job.base_url, 100)} is not an http or https address.")
    view = job.view
    prefixes = [prefix for feature, prefix in _PREFIXES.items() if feature in view.features]
    start, end = _frame("sitemapindex" if view.listing else "urlset", prefixes)
    writer = EntryWriter("sitemap" if view.listing else "url", job.base_url)
    files: Files = {}
    for group in _groups(_entries(job, writer), MAX_BYTES - len(start + end)):
        path = files[f"{job.name}-{len(files) + 1}.xml"] = job.new_path("xml")
        with path.open("wb") as file:
            file.writelines([start, *group, end])
    if left_out := writer.dropped.pop("loc", 0):
        job.left_out = left_out
        job.remarks.append(f"Rows left out because they have no usable http or https address: {left_out:,}.")
    if +writer.mended:
        job.remarks.append(f"Values rewritten in a valid form: {_listed(writer.mended)}.")
    if +writer.dropped:
        job.remarks.append(f"Invalid values left out: {_listed(writer.dropped)}.")
    if len(files) == 1:
        return {f"{job.name}.xml": path}
    base, (start, end) = _base_url(job), _frame("sitemapindex", [])
    children = (f"  <sitemap><loc>{escape(base + quote(name))}</loc></sitemap>\n" for name in files)
    (index := job.new_path("xml")).write_bytes(start + "".join(children).encode() + end)
    job.remarks.append(
        f"The rows are split into {len(files):,} sitemaps. Their index expects them at {base}."
    )
    return {**files, f"{job.name}.xml": index}

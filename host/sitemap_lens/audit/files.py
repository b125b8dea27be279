"""Rules about whole files."""

from collections.abc import Iterator

from ..base.messages import Message, clipped, joined
from ..base.terms import SITEMAP_NAMESPACE
from ..loading.files import File
from ..net.address import parse_address
from ..parse.parsed import Parsed
from ..parse.rows import Child
from .rule import Context, Found, rule

MAX_ENTRIES = 50_000
MAX_BYTES = 52_428_800


def sitemaps(context: Context) -> Iterator[tuple[File, Parsed]]:
    return ((f, f.parsed) for f in context.files if f.parsed and f.kind != "robots")


def listed(context: Context) -> Iterator[tuple[File, Child, File]]:
    """Each index with each of its entries, and the file that the entry names."""
    for index, parsed in sitemaps(context):
        for entry, child in zip(parsed.children, index.children, strict=False):
            yield index, entry, child


@rule("error", "P")
def too_many_urls(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if file.entries > MAX_ENTRIES:
            yield Found(
                file, Message("audit.entries", count=file.entries, limit=MAX_ENTRIES), parsed.root_line
            )


@rule("error", "P")
def file_too_large(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.size > MAX_BYTES:
            yield Found(file, Message("audit.bytes", count=parsed.size, limit=MAX_BYTES), parsed.root_line)


@rule("error", "P")
def malformed_xml(context: Context) -> Iterator[Found]:
    yield from context.noted("syntax", "prefix", "encoding", "line", "cut")
    for file, parsed in sitemaps(context):
        if parsed.notes.unlisted:
            yield Found(file, Message("audit.unlisted", count=parsed.notes.unlisted))


@rule("warning", "S")
def leading_whitespace(context: Context) -> Iterator[Found]:
    return context.noted("space")


@rule("error", "P")
def not_utf_8(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.kind != "table" and parsed.encoding.upper().replace("-", "") not in (
            "UTF8",
            "ASCII",
            "USASCII",
        ):
            line = next((note.line for note in parsed.notes.items if note.code == "encoding"), 1)
            yield Found(file, Message("audit.encoding", encoding=parsed.encoding), line)


@rule("error", "P")
def wrong_namespace(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.kind in ("urlset", "index") and parsed.namespace != SITEMAP_NAMESPACE:
            other = Message("audit.root-namespace", namespace=clipped(parsed.namespace, 100))
            yield Found(file, other if parsed.namespace else Message("audit.no-namespace"), parsed.root_line)
    yield from context.noted("prefix")


@rule("warning", "P")
def empty_sitemap(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if not file.entries and not parsed.notes.cut:
            yield Found(file, Message("audit.no-entries"), parsed.root_line)


@rule("error", "S")
def unreadable_file(context: Context) -> Iterator[Found]:
    for index in context.files:
        for entry, child in zip(index.parsed.children if index.parsed else (), index.children, strict=False):
            if child.state == "failed":
                message = joined(Message("audit.failed", url=child.url), child.reason)
                yield Found(index, message, entry.line or None, loc=entry.loc)


@rule("warning", "H")
def needs_browser(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if file.via_browser:
            yield Found(file, Message("audit.session-needed"), parsed.root_line)


@rule("warning", "S")
def nested_index(context: Context) -> Iterator[Found]:
    for index, entry, child in listed(context):
        if child.kind == "index":
            itself = index in (child, child.same_as)
            message = Message("audit.lists-itself") if itself else Message("audit.lists-index", url=child.url)
            yield Found(index, message, entry.line, loc=entry.loc)


@rule("warning", "P")
def off_site_sitemap(context: Context) -> Iterator[Found]:
    named = context.robots.sitemaps if context.robots else frozenset()
    for index, entry, child in listed(context):
        address = parse_address(child.url)
        if address and index.final_url and not context.owns(address) and address.url not in named:
            yield Found(index, Message("audit.other-site", host=address.authority), entry.line, loc=entry.loc)


@rule("error", "P")
def missing_loc(context: Context) -> Iterator[Found]:
    return context.noted("no-loc", "stray")


@rule("error", "P")
def repeated_tag(context: Context) -> Iterator[Found]:
    return context.noted("repeated")

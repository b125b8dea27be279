"""Rules about whole files."""

from collections.abc import Iterator

from ..base.messages import excerpt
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


@rule(
    "too-many-urls",
    "error",
    "P",
    "More than 50,000 entries in one file",
    "Split the file, and list the parts in an index.",
)
def too_many_urls(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if file.entries > MAX_ENTRIES:
            yield Found(
                file, f"It has {file.entries:,} entries; the limit is {MAX_ENTRIES:,}.", parsed.root_line
            )


@rule(
    "file-too-large",
    "error",
    "P",
    "Larger than 52,428,800 bytes unzipped",
    "Split the file, and list the parts in an index.",
)
def file_too_large(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.size > MAX_BYTES:
            yield Found(file, f"It has {parsed.size:,} bytes; the limit is {MAX_BYTES:,}.", parsed.root_line)


@rule(
    "malformed-xml",
    "error",
    "P",
    "Malformed or cut short",
    "Search engines may reject the whole file. Mend this in the program that generates it.",
)
def malformed_xml(context: Context) -> Iterator[Found]:
    yield from context.noted("syntax", "prefix", "encoding", "line", "cut")
    for file, parsed in sitemaps(context):
        if parsed.notes.unlisted:
            yield Found(file, f"{parsed.notes.unlisted:,} further faults in this file are not listed.")


@rule(
    "leading-whitespace",
    "warning",
    "S",
    "White space before the XML declaration",
    "Start the file with <?xml. In PHP, look for a blank line outside <?php ?> in a theme or plugin.",
)
def leading_whitespace(context: Context) -> Iterator[Found]:
    return context.noted("space")


@rule("not-utf-8", "error", "P", "Not UTF-8", "Write the file in UTF-8, and declare it as UTF-8.")
def not_utf_8(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.kind != "table" and parsed.encoding.upper().replace("-", "") not in (
            "UTF8",
            "ASCII",
            "USASCII",
        ):
            line = next((note.line for note in parsed.notes.items if note.code == "encoding"), 1)
            yield Found(file, f"It is written in, or declared as, {parsed.encoding}.", line)


@rule(
    "wrong-namespace",
    "error",
    "P",
    "Wrong or missing namespace",
    f'Give the root element xmlns="{SITEMAP_NAMESPACE}", and declare each prefix there.',
)
def wrong_namespace(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if parsed.kind in ("urlset", "index") and parsed.namespace != SITEMAP_NAMESPACE:
            has = f"the namespace {excerpt(parsed.namespace, 100)}" if parsed.namespace else "no namespace"
            yield Found(file, f"The root element has {has}.", parsed.root_line)
    yield from context.noted("prefix")


@rule("empty-sitemap", "warning", "P", "No entries", "Add entries, or stop publishing the file.")
def empty_sitemap(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if not file.entries and not parsed.notes.cut:
            yield Found(file, "The file lists no addresses.", parsed.root_line)


@rule(
    "unreadable-file",
    "error",
    "S",
    "A listed file cannot be read",
    "Make the address answer with a sitemap, or stop listing it.",
)
def unreadable_file(context: Context) -> Iterator[Found]:
    for index in context.files:
        for entry, child in zip(index.parsed.children if index.parsed else (), index.children, strict=False):
            if child.state == "failed":
                yield Found(index, f"{child.url} failed. {child.reason}", entry.line or None, loc=entry.loc)


@rule(
    "needs-browser",
    "warning",
    "H",
    "Only the browser could read it",
    "Crawlers may be turned away too. Check that the file needs no login, cookie or challenge.",
)
def needs_browser(context: Context) -> Iterator[Found]:
    for file, parsed in sitemaps(context):
        if file.via_browser:
            yield Found(file, "A plain request failed; your browser's session was needed.", parsed.root_line)


@rule(
    "nested-index",
    "warning",
    "S",
    "An index lists an index",
    "List the sitemaps themselves, or submit each index on its own.",
)
def nested_index(context: Context) -> Iterator[Found]:
    for index, entry, child in listed(context):
        if child.kind == "index":
            what = "itself" if index in (child, child.same_as) else f"another index, {child.url}"
            yield Found(index, f"The index lists {what}.", entry.line, loc=entry.loc)


@rule(
    "off-site-sitemap",
    "warning",
    "P",
    "A child sitemap is on another site",
    "Move it to this site, or cross-submit it by naming it in this site's robots.txt.",
)
def off_site_sitemap(context: Context) -> Iterator[Found]:
    named = context.robots.sitemaps if context.robots else frozenset()
    for index, entry, child in listed(context):
        address = parse_address(child.url)
        if address and index.final_url and not context.owns(address) and address.url not in named:
            yield Found(index, f"{address.authority} is another site.", entry.line, loc=entry.loc)


@rule("missing-loc", "error", "P", "An entry has no address", "Give every entry one non-empty <loc>.")
def missing_loc(context: Context) -> Iterator[Found]:
    return context.noted("no-loc", "stray")


@rule(
    "repeated-tag",
    "error",
    "P",
    "A field is repeated in one entry",
    "Write <loc>, <lastmod>, <changefreq> and <priority> at most once in each entry.",
)
def repeated_tag(context: Context) -> Iterator[Found]:
    return context.noted("repeated")

"""Rules about a document's structure: its tags, their places and their namespaces."""

from collections.abc import Iterator

from ..base.messages import Message, clipped
from ..base.terms import SITEMAP_NAMESPACE
from .rule import Context, Found, rule


@rule("error", "PS", "file")
def wrong_namespace(context: Context) -> Iterator[Found]:
    for file, parsed in context.sitemaps():
        if parsed.kind in ("urlset", "index") and parsed.namespace != SITEMAP_NAMESPACE:
            other = Message("audit.root-namespace", namespace=clipped(parsed.namespace, 100))
            yield Found(file, other if parsed.namespace else Message("audit.no-namespace"), parsed.root_line)
    yield from context.noted("prefix")
    yield from context.misplaced("namespace")


@rule("warning", "PGS")
def unknown_tag(context: Context) -> Iterator[Found]:
    return context.misplaced("unknown")


@rule("error", "P", "page")
def missing_loc(context: Context) -> Iterator[Found]:
    yield from context.noted("stray")
    for file, parsed in context.sitemaps():
        blank = (note for note in parsed.notes.items if note.code == "no-loc")
        yield from (Found(file, note.message, note.line, entry=-n) for n, note in enumerate(blank, 1))


@rule("error", "PS")
def repeated_tag(context: Context) -> Iterator[Found]:
    yield from context.noted("repeated")
    yield from context.misplaced("repeated")

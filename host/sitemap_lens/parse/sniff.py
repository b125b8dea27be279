"""Finds where a sitemap starts, or says what the file is instead."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.errors import Unreadable
from ..base.messages import excerpt

_PREFIX = rb"(?:(?P<prefix>[A-Za-z_][\w.-]{0,40}):)?"
_OPAQUE = rb"<(?P<opaque>script|style|textarea)[\s>]|"
_ROOT = re.compile(
    _OPAQUE
    + rb"<[ \t]{0,4}"
    + _PREFIX
    + rb"(?P<name>url[-_]?set|site[-_]?map[-_]?index|rss|feed|rdf)(?![\w:.-])",
    re.I,
)
_BARE_ENTRY = re.compile(
    _OPAQUE + rb"<" + _PREFIX + rb"(?P<name>url|sitemap)>\s*+<(?:[\w.-]+:)?(?:loc|lastmod)>", re.I
)
_UNQUOTED_START = re.compile(rb"""<\?xml version=["']1|<(?:urlset|sitemapindex)(?:>\s*<|\s[^<>]*=["']h)""")
_BARE_LOC = re.compile(rb"<loc>\s*+https?://", re.I)
_FIRST_ELEMENT = re.compile(rb"(?:\s|<!--\n*-->)*+<([A-Za-z_][\w:.-]{0,80})")
_HTML = re.compile(
    rb"<(?:!doctype\s+html|(?:html|head|body|title|meta|h1|div|script|br|center|p|pre|a|b)[\s>/])", re.I
)
_TITLE = re.compile(rb"<(?:title|h1)[^<>]{0,200}>([^<]{1,200})", re.I)
_SIGNATURES = {
    b"PK\x03\x04": "a ZIP archive or an Office file. Unzip it, or save the addresses as text",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as .xlsx or CSV, with no password",
    b"%PDF": "a PDF document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"BZh": "a bzip2 archive. Sitemaps are compressed with gzip",
    b"\xfd7zXZ": "an xz archive. Sitemaps are compressed with gzip",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive. Sitemaps are compressed with gzip",
    b"{\\rtf": "a word processor's RTF document. Save it as plain text",
}


class Root(NamedTuple):
    start: int
    prefix: str
    name: str
    missing: bool = False  # entries with no root around them


def refuse_binary(data: bytes) -> None:
    for signature, what in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable("not-sitemap", f"This is not a sitemap but {what}.")


def _outside_scripts(pattern: re.Pattern[bytes], text: bytes) -> Iterator[re.Match[bytes]]:
    """An HTML page may quote a sitemap in a script or a text box."""
    position, unclosed = 0, set()
    while found := pattern.search(text, position):
        position = found.end()
        if not (opaque := (found["opaque"] or b"").lower()):
            yield found
        elif opaque not in unclosed:
            if end := re.compile(b"</" + opaque, re.I).search(text, position):
                position = end.end()
            else:
                unclosed.add(opaque)


def find_root(text: bytes) -> Root | None:
    for found in _outside_scripts(_ROOT, text):
        name = re.sub("[-_]", "", found["name"].decode().lower())
        # SVG and many other formats carry RDF; only RSS 1.0 is a feed.
        if name != "rdf" or b"purl.org/rss" in text[found.start() : found.start() + 2048]:
            return Root(found.start(), (found["prefix"] or b"").decode(), name)
    if entry := next(_outside_scripts(_BARE_ENTRY, text), None):
        name = "urlset" if entry["name"].lower() == b"url" else "sitemapindex"
        return Root(entry.start(), (entry["prefix"] or b"").decode(), name, missing=True)
    if loc := _BARE_LOC.match(text, len(text) - len(text.lstrip())):
        return Root(loc.start(), "", "urlset", missing=True)
    return None


def shows_a_sitemap(text: bytes) -> bool:
    """Whether what looks like a table's start is only junk before XML. A table would escape the quote."""
    return bool(_UNQUOTED_START.search(text, 0, 65536))


def is_html(text: bytes) -> bool:
    return bool(_HTML.search(text, 0, 4096))


def other_markup(original: bytes, flattened: bytes) -> Unreadable | None:
    """The refusal for an HTML page or for XML that is no sitemap."""
    first = _FIRST_ELEMENT.match(flattened)
    if first and first[1].lower() in (b"http:", b"https:"):
        return None
    if (_HTML.match(b"<" + first[1] + b">") if first else False) or _HTML.match(original.lstrip()[:32]):
        return html_page(original)
    if first:
        said = re.sub(rb"<[^<>]*>?", b" ", flattened[:2048]).decode(errors="replace").strip()
        return Unreadable(
            "not-sitemap",
            f"This is XML, but not a sitemap: its root element is <{first[1].decode()}>."
            + (f" It says {excerpt(said, 100)}." if said else ""),
        )
    return html_page(original) if re.search(rb"<(?:html|body)[\s>]", original[:65536], re.I) else None


def html_page(text: bytes) -> Unreadable:
    title = _TITLE.search(text, 0, 65536)
    titled = f" titled {excerpt(title[1].decode(errors='replace'))}" if title else ""
    return Unreadable(
        "html",
        f"This is an HTML page{titled}, not a sitemap. "
        "The address may be wrong, or the site may show an error or login page in its place.",
    )


def no_addresses(text: bytes) -> Unreadable:
    start = text.lstrip()[:400]
    if not start:
        return Unreadable("empty", "It is empty. Check the program that generates the sitemap.")
    if start.startswith((b"<?xml", b"<!--", b"<u", b"<s")) or b"<?xml".startswith(start):
        return Unreadable("empty", "It ends before its first element, so it is empty or was cut short.")
    quoted = excerpt(start.decode(errors="replace"))
    if start[:1] in b"{[":
        return Unreadable("not-sitemap", f"This is JSON, not a sitemap. It starts {quoted}.")
    if b"&lt;urlset" in text or b"&lt;sitemapindex" in text:
        return Unreadable("not-sitemap", "Its tags are escaped (“&lt;” for “<”), so it is not a sitemap.")
    return Unreadable("not-sitemap", f"This is not a sitemap: no line is an address. It starts {quoted}.")


def is_binary(text: bytes) -> bool:
    sample = text[:2048]
    return sum(byte < 9 or 13 < byte < 32 for byte in sample) > max(len(sample) // 20, 4)

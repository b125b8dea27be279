"""The quickest path: pieces with only the four fields, bare images and alternates, in the usual order.

One pattern must account for every byte of the piece, which also proves it well-formed. Anything else
is left to lxml. It takes a third of the time of building and transforming a tree, or less.
"""

import re
from collections.abc import Container
from functools import cache

from ..rows import COLUMNS, FIELD, ITEM, PART, Batch

# In these patterns ~ is optional white space, and @ is a value.
_FIELDS = rb"<url>~<loc>(@)</loc>~" + b"".join(
    rb"(?:<%b>(@)</%b>~|)" % (name, name) for name in (b"lastmod", b"changefreq", b"priority")
)
_ITEMS = (
    rb"((?:<image:image>~<image:loc>@</image:loc>~</image:image>~)*+)"
    rb'((?:<xhtml:link rel="alternate" hreflang="@" href="@" ?/>~)*+)'
)
# For each prefix: its column, and the markup around its values with what stands for that in a row.
_MARKUP = {
    "image": ("images", {rb"<image:image>~<image:loc>": ITEM, rb"</image:loc>~</image:image>~": ""}),
    "xhtml": (
        "alternates",
        {rb'<xhtml:link rel="alternate" hreflang="': ITEM, rb'" href="': PART, rb'" ?/>~': ""},
    ),
}
_FIELD = FIELD.encode()
_ORDINARY = bytes(range(0x21, 0x100))
_ENTITIES = ((b"&lt;", b"<"), (b"&gt;", b">"), (b"&quot;", b'"'), (b"&apos;", b"'"), (b"&amp;", b"&"))
_OTHER_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)")
# Spaces beyond ASCII, which are trimmed from a value's ends, and the two characters that XML forbids.
UNUSUAL = re.compile(
    rb"\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xef\xbf[\xbe\xbf]"
)


@cache
def _compiled(pattern: bytes, value: bytes = b"") -> re.Pattern[bytes]:
    return re.compile(pattern.replace(b"~", rb"[ \t\r\n]*+").replace(b"@", value))


def _rows(piece: bytes, items: bytes, value: bytes) -> Batch | None:
    entry = _compiled(_FIELDS + items + rb"</url>~|(?s:(.+))", value)
    entries = entry.findall(piece)
    if not entries or entries[-1][-1]:
        return None
    end = _FIELD * (len(COLUMNS) - entry.groups) + b"\n"
    return Batch(end.join(map(_FIELD.join, entries)) + end, len(entries))


def _with_items(piece: bytes, prefixes: Container[str]) -> Batch | None:
    # With no quote in any value, none can be taken for markup.
    batch = _rows(piece, _ITEMS, rb'[^<"]++')
    if batch is None or ord(ITEM) in piece or ord(PART) in piece:
        return None
    for prefix, (column, markup) in _MARKUP.items():
        for pattern, delimiter in markup.items():
            if not (first := _compiled(pattern).search(batch.data)):
                break
            if prefix not in prefixes:
                return None
            batch.features.add(column)
            # Plain replacement is the quicker, but only the pattern copes with indentation that varies.
            if b"\n" in first[0]:
                batch.data = _compiled(pattern).sub(delimiter.encode(), batch.data)
            else:
                batch.data = batch.data.replace(first[0], delimiter.encode())
    return None if b"<" in batch.data or b'"' in batch.data else batch


def read_by_pattern(piece: bytes, prefixes: Container[str]) -> Batch | None:
    """`prefixes` are those that the file declares."""
    piece = piece.lstrip(b" \t\r\n")
    batch = _rows(piece, b"", rb"[^<]++") or _with_items(piece, prefixes)
    if batch is None:
        return None
    data, ordinary = batch.data, _ORDINARY + (ITEM + PART).encode() * bool(batch.features)
    # Only our delimiters may remain, so no value is padded or holds a control character.
    if len(data.translate(None, ordinary)) != batch.rows * len(COLUMNS):
        return None
    if (b">" in data and b"]]>" in data) or (not data.isascii() and UNUSUAL.search(data)):
        return None
    if b"&" in data:
        if _OTHER_AMPERSAND.search(data):
            return None
        for entity, character in _ENTITIES:
            batch.data = batch.data.replace(entity, character)
    return batch

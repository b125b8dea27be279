"""The quickest path: pieces that hold only the four basic fields, in the protocol's order.

One pattern must account for every byte of the piece, which also proves it well-formed. Anything else
is left to lxml. It takes a fifth of the time of building and transforming a tree.
"""

import re

from .records import COLUMNS, FIELD, Batch

_SPACE = rb"[ \t\r\n]*+"
_ENTRY = re.compile(
    rb"<url>%b<loc>([^<]++)</loc>%b" % (_SPACE, _SPACE)
    + b"".join(
        rb"(?:<%b>([^<]++)</%b>%b|)" % (name, name, _SPACE)
        for name in (b"lastmod", b"changefreq", b"priority")
    )
    + rb"</url>%b|(?s:(.+))" % _SPACE
)
_FIELD = FIELD.encode()
_ROW_END = _FIELD * (len(COLUMNS) - _ENTRY.groups) + b"\n"
_ORDINARY = bytes(range(0x21, 0x100))
_ENTITIES = ((b"&lt;", b"<"), (b"&gt;", b">"), (b"&quot;", b'"'), (b"&apos;", b"'"), (b"&amp;", b"&"))
_OTHER_AMPERSAND = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)")
# Spaces beyond ASCII, which are trimmed from a value's ends, and the two characters that XML forbids.
UNUSUAL = re.compile(
    rb"\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xef\xbf[\xbe\xbf]"
)


def read_flat(piece: bytes) -> Batch | None:
    entries = _ENTRY.findall(piece.lstrip(b" \t\r\n"))
    if not entries or entries[-1][-1]:
        return None
    data = _ROW_END.join(map(_FIELD.join, entries)) + _ROW_END
    # Only our delimiters may remain, so no value is padded or holds a control character.
    if len(data.translate(None, _ORDINARY)) != len(entries) * len(COLUMNS):
        return None
    if (b">" in data and b"]]>" in data) or (not data.isascii() and UNUSUAL.search(data)):
        return None
    if b"&" in data:
        if _OTHER_AMPERSAND.search(data):
            return None
        for entity, character in _ENTITIES:
            data = data.replace(entity, character)
    return Batch(data, len(entries))

"""Finds an entry in a file's text. Where a whole file is one line, the line's number does not tell."""

import re

_TAGS = re.compile(
    rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
    rb"|<(?:[\w.-]+:)?(?P<entry>url|sitemap)[\s>/]"
    rb"|<(?!image:)(?:[\w.-]+:)?(?P<loc>loc)>(?=\s*+(?:<!\[CDATA\[\s*+)?+[^<\]])",
    re.S | re.I,
)


def entry_offset(text: bytes, entry: int) -> int | None:
    """Entries with an address count 0, 1, 2…, as rows do. Those without one count -1, -2, -3…"""
    with_address = without = 0
    opened: int | None = None  # the start of an entry that has shown no address yet
    for found in _TAGS.finditer(text):
        if found["loc"]:
            if with_address == entry:
                return found.start()
            with_address, opened = with_address + 1, None
        elif found["entry"]:
            without -= opened is not None
            if without == entry < 0:
                return opened
            opened = found.start()
    return opened if without - 1 == entry else None

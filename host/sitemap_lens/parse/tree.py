"""A whole file as one tree, for XPath and conversion. A damaged file is repaired first."""

from lxml import etree

from ..model import SitemapError
from .locate import open_document
from .pieces import Document, strict_parser
from .walk import Element


def whole_tree(text: bytes) -> Element:
    document = open_document(text)
    if document is None:
        raise SitemapError("This file is plain text, so it has no XML tree.")
    # The parser expands no entity; the flattened text has the harmless ones expanded already.
    source = document.text if b"<!DOCTYPE" in text else text
    try:
        return etree.fromstring(source, strict_parser(huge=True, comments=source is text))
    except etree.XMLSyntaxError:
        return etree.fromstring(_repaired(document), strict_parser(huge=True))


def _repaired(document: Document) -> bytes:
    pieces = list(document.pieces())
    body = b"".join(document.mended(piece)[0] for piece in pieces)
    name, attributes = document.root_tag
    if document.root.name == "rss" and b"<channel" not in body:
        body = b"<channel>" + body + b"</channel>"
    known = document.tags.namespaces.items()
    attributes += "".join(f' xmlns:{p}="{uri}"' for p, uri in known if f" xmlns:{p}=" not in attributes)
    breaks = "\n" * (document.lines.at(pieces[0].start) - 1)
    return f"{breaks}<{name}{attributes}>".encode() + body + f"</{name}>".encode()

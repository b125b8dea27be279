"""The quick path for ordinary entries with images and alternates: one XSLT, which frees the GIL.

The stylesheet reads only the usual names. Its output is accepted if it accounts for every element of
the piece; otherwise the piece is left to `walk`.
"""

import re
import threading

from lxml import etree

from ..rows import CR, FIELD, ITEM, LF, PART, Batch
from ..vocabulary import FIELDS, USUAL_NAMESPACES
from .flat import UNUSUAL
from .nesting import stray_addresses

# XSLT cannot write control characters, so it writes rare ones that are swapped afterwards.
_STAND_INS = _F, _ROW, _I, _P = "\x7f`^\\"
_SWAP = bytes.maketrans(f"{_STAND_INS}\n\r".encode(), f"{FIELD}\n{ITEM}{PART}{LF}{CR}".encode())
_STAND_IN_REFERENCE = re.compile(rb"&#(?:0*(?:127|96|94|92)|x0*(?:7f|60|5e|5c));", re.I)
_DELIMITER = re.compile(f"([{re.escape(_STAND_INS)}])")
_CLASSES = bytes(
    ord("|" if chr(byte) in _STAND_INS else " " if chr(byte) in " \t\r\n" else "x") for byte in range(256)
)
_ONLY_DELIMITERS = bytes(byte for byte in range(256) if chr(byte) not in _STAND_INS)
_NAMESPACES = {"i": USUAL_NAMESPACES["image"], "x": USUAL_NAMESPACES["xhtml"]}
_IMAGE_DETAILS = "i:title|i:caption|i:geo_location|i:license"
_FILLED_FIELD = re.compile(rb"\x1f[^\x1f\x1e\n]")
_EMPTY_ITEM = re.compile(rb"\x1e[\x1d-\x1f]")

_local = threading.local()


def _value(path: str) -> str:
    return f'<xsl:value-of select="{path}"/>'


def _each(path: str, body: str) -> str:
    return f'<xsl:for-each select="{path}">{body}</xsl:for-each>'


def _stylesheet(images: bool, details: bool, links: bool) -> etree.XSLT:
    """One that looks only for what the piece holds, compiled once per thread."""
    compiled: dict[tuple[bool, ...], etree.XSLT] = _local.__dict__.setdefault("compiled", {})
    if (images, details, links) not in compiled:
        more = _each(_IMAGE_DETAILS, _P + _value("local-name()") + _P + _value(".")) if details else ""
        cells = [_value(name) for name in FIELDS]
        cells.append(_each("i:image", _I + _value("i:loc") + more) if images else "")
        cells.append(_each("x:link", _I + _value("@hreflang") + _P + _value("@href")) if links else "")
        declarations = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
        source = (
            f'<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" {declarations}>'
            '<xsl:output method="text" encoding="UTF-8"/><xsl:template match="/*">'
            f"{_each('url', _F.join([*cells, '', '', '']) + _ROW)}</xsl:template></xsl:stylesheet>"
        )
        compiled[images, details, links] = etree.XSLT(etree.XML(source))
    return compiled[images, details, links]


def _count(root: etree._Element, path: str) -> int:
    return int(root.xpath(f"count({path})", namespaces=_NAMESPACES))


def read_by_xslt(piece: bytes, root: etree._Element) -> Batch | None:
    if any(mark in piece for mark in _STAND_INS.encode()):
        return None
    if b"#" in piece and _STAND_IN_REFERENCE.search(piece):
        return None
    elements = _count(root, "descendant::*")
    images, links = _count(root, "url/i:image"), _count(root, "url/x:link")
    details = images > 0 and _count(root, "url/i:image/*") > images
    data = _trimmed(bytes(_stylesheet(images > 0, details, links > 0)(root)))  # type: ignore[call-overload]
    delimiters = data.translate(None, _ONLY_DELIMITERS)
    rows = delimiters.count(_ROW.encode())
    image_details = (delimiters.count(_P.encode()) - links) // 2
    breaks = b"\n" in data or b"\r" in data
    data = data.translate(_SWAP)
    if not rows or data.startswith(b"\x1f") or b"\n\x1f" in data or _EMPTY_ITEM.search(data):
        return None
    if elements != 2 * rows + len(_FILLED_FIELD.findall(data)) + 2 * images + image_details + links:
        return None
    if piece.count(b"://") > data.count(b"://") and any(stray_addresses(root)):
        return None
    found = {"images": images, "alternates": links, "breaks": breaks}
    return Batch(data, rows, {name for name, present in found.items() if present})


def _trimmed(data: bytes) -> bytes:
    padded = not data.isascii() and bool(UNUSUAL.search(data))
    if not padded and any(space in data for space in b" \t\r\n"):
        classes = b"|" + data.translate(_CLASSES)
        padded = b"| " in classes or b" |" in classes
    return "".join(map(str.strip, _DELIMITER.split(data.decode()))).encode() if padded else data

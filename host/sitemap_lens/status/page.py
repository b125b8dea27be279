"""What one reply says of its page: where it moves on to, noindex, and its canonical address."""

import re
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from ..base.text import as_utf8
from ..net import failures
from ..net.address import parse_address, resolve
from ..net.exchange import Reply
from ..net.fetch import beginning, location_of

_PAGE_BYTES = 1024 * 1024
_CANONICAL_HEADER = re.compile(r"""<([^<>]*)>\s*;[^,<]*\brel\s*=\s*["']?[^,;"']*\bcanonical""", re.I)
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.I)
_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


class Answer(NamedTuple):
    url: str
    status: int | None = None
    failure: str | None = None  # the cause, if the page itself did not answer
    location: str | None = None  # as the server wrote it
    noindex: bool | None = None
    canonical: str | None = None
    refresh: str | None = None  # where a meta refresh leads


def read_answer(url: str, reply: Reply) -> Answer:
    headers = reply.headers
    if 300 <= reply.status < 400 and "location" in headers:
        return Answer(url, reply.status, location=location_of(reply))
    page = beginning(reply, _PAGE_BYTES) if "html" in headers.get("content-type", "html").lower() else b""
    # An ordinary page may well carry a script of the same vendor.
    if failures.challenge(reply.status, headers, b"" if reply.status == 200 else page):
        return Answer(url, failure="challenge")
    directives, refreshes = [headers.get("x-robots-tag", "")], [headers.get("refresh", "")]
    linked = _CANONICAL_HEADER.search(headers.get("link", ""))
    canonical, base = linked[1] if linked else None, url
    for element in _head_elements(page):
        if element.tag == "base":
            base = resolve(url, element.get("href", "").strip())
        elif element.tag == "link":
            if "canonical" in element.get("rel", "").lower().split():
                canonical = canonical or element.get("href", "").strip()
        elif element.get("name", "").strip().lower() in ("robots", "googlebot"):
            directives.append(element.get("content", ""))
        elif element.get("http-equiv", "").strip().lower() == "refresh" and not _is_fallback(element):
            refreshes.append(element.get("content", ""))
    canonical = resolve(base, canonical) if canonical else None
    if canonical and parse_address(canonical) == parse_address(url):
        canonical = url
    refresh = next(
        (resolve(base, found[1].strip()) for each in refreshes if (found := _REFRESH.match(each))), None
    )
    if refresh and parse_address(refresh) == parse_address(url):
        refresh = None
    return Answer(url, reply.status, None, None, any(map(_says_noindex, directives)), canonical, refresh)


def _head_elements(page: bytes) -> list[etree._Element]:
    with suppress(etree.LxmlError):
        root = etree.fromstring(as_utf8(page)[0], etree.HTMLParser(encoding="utf-8", no_network=True))
        return [] if root is None else list(root.iter("meta", "link", "base"))
    return []


def _is_fallback(element: etree._Element) -> bool:
    return next(element.iterancestors("noscript"), None) is not None


def _says_noindex(directives: str) -> bool:
    """A header may address single crawlers, as in `otherbot: noindex`."""
    applies = True
    for directive in directives.lower().split(","):
        name, colon, rest = (part.strip() for part in directive.partition(":"))
        if colon and name not in _VALUED_DIRECTIVES:
            applies, name = name in ("googlebot", "*"), rest
        if applies and {"noindex", "none"} & set(name.replace(";", " ").split()):
            return True
    return False

"""The status check: requests pages, only when asked, only on the same site, and at a polite rate."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from lxml import etree

from ..base.cancel import Cancel
from ..base.errors import Cancelled, Unreadable, UsageError
from ..base.messages import Message
from ..base.results import StatusSummary
from ..base.text import as_utf8
from ..loading.session import Session
from ..net import failures
from ..net.address import parse_address, resolve
from ..net.exchange import Reply
from ..net.fetch import beginning, location_of
from ..net.pace import Pace, seconds_to_wait
from ..net.site import Skipped
from ..store import addresses
from ..store.columns import NOT_CHECKED
from ..store.statuses import Status, Statuses
from ..store.view import View

CONNECTIONS = 2
REQUESTS_PER_SECOND = 5
_PAGE_BYTES = 1024 * 1024
_LONGEST_PAUSE = 60
_CANONICAL_HEADER = re.compile(r"""<([^<>]*)>\s*;[^,<]*\brel\s*=\s*["']?[^,;"']*\bcanonical""", re.I)
_VALUED_DIRECTIVES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


def check_status(
    session: Session,
    view: View,
    statuses: Statuses,
    limit: int,
    sample: bool,
    progress: Callable[[int, int], object],
    cancel: Cancel,
) -> StatusSummary:
    """A cancelled check keeps the results that it has."""
    if limit < 1:
        raise UsageError(Message("status.limit"))
    locs, off_site = _choose(session, view, limit, sample, cancel)
    pace = Pace(CONNECTIONS, 1 / REQUESTS_PER_SECOND)
    results: list[Status] = []
    with ThreadPoolExecutor(min(CONNECTIONS, session.fetcher.options.concurrency)) as pool:
        try:
            progress(0, len(locs))
            for result in pool.map(lambda loc: _check(session, loc, pace, cancel), locs):
                results.append(result)
                progress(len(results), len(locs))
        except Cancelled:
            pass
        except BaseException:
            cancel.request()
            raise
    statuses.record(result for result in results if result.status != NOT_CHECKED)
    checked = sum(result.status != NOT_CHECKED for result in results)
    return StatusSummary(checked, len(locs) - checked, off_site)


def _choose(session: Session, view: View, limit: int, sample: bool, cancel: Cancel) -> tuple[list[str], int]:
    """The addresses to request, and how many rows the site policy rules out."""
    origins, off_site = [], 0
    for origin, count in addresses.origins(view, cancel).items():
        try:
            session.fetcher.site.admit(origin)
            origins.append(origin)
        except Skipped:
            off_site += count
    return addresses.first_addresses(view, origins, limit, sample, cancel), off_site


def _check(session: Session, loc: str, pace: Pace, cancel: Cancel) -> Status:
    try:
        request = session.fetcher.request(session.fetcher.site.admit(loc), cancel, pages=True)
        for last in (False, True):
            with pace.turn(cancel), session.reader.transport(request) as reply:
                status = _read(loc, reply)
            pause = seconds_to_wait(reply.headers.get("retry-after"))
            if reply.status != 429 and not (reply.status == 503 and pause):
                break
            pace.slow_down(min(pause or 2, _LONGEST_PAUSE))
            if last or (pause or 0) > _LONGEST_PAUSE:
                break
        return status
    except Skipped:
        return Status(loc, NOT_CHECKED)
    except Unreadable as failure:
        return Status(loc, f"failed: {failure.cause}")


def _read(loc: str, reply: Reply) -> Status:
    headers = reply.headers
    if 300 <= reply.status < 400 and "location" in headers:
        return Status(loc, str(reply.status), resolve(loc, location_of(reply)))
    content_type = headers.get("content-type", "html").lower()
    page = beginning(reply, _PAGE_BYTES) if "html" in content_type else b""
    if reply.status != 200 and failures.challenge(reply.status, headers, page):
        return Status(loc, "failed: challenge")
    directives = [headers.get("x-robots-tag", "")]
    linked = _CANONICAL_HEADER.search(headers.get("link", ""))
    canonical, base = linked[1] if linked else None, loc
    for element in _head_elements(page):
        if element.tag == "meta" and element.get("name", "").strip().lower() in ("robots", "googlebot"):
            directives.append(element.get("content", ""))
        elif element.tag == "base":
            base = resolve(loc, element.get("href", "").strip())
        elif element.tag == "link" and "canonical" in element.get("rel", "").lower().split():
            canonical = canonical or element.get("href", "").strip()
    canonical = resolve(base, canonical) if canonical else None
    if canonical and parse_address(canonical) == parse_address(loc):
        canonical = loc
    return Status(loc, str(reply.status), None, any(map(_says_noindex, directives)), canonical)


def _head_elements(page: bytes) -> list[etree._Element]:
    with suppress(etree.LxmlError):
        root = etree.fromstring(as_utf8(page)[0], etree.HTMLParser(encoding="utf-8", no_network=True))
        return [] if root is None else list(root.iter("meta", "link", "base"))
    return []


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

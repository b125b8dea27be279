"""Every listing of one page, in full."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from ..base.cancel import Cancel
from ..base.errors import SitemapError
from ..base.messages import Message
from ..base.results import Details
from ..loading.files import File
from ..net.address import parse_address
from ..store import addresses
from ..store.filters import Query
from .sitemap import OpenSitemap

_MAX_LISTINGS = 500


class Listing(NamedTuple):
    row: int
    file: File
    details: Details


def listings(sitemap: OpenSitemap, loc: str, cancel: Cancel) -> list[Listing]:
    session, found = sitemap.session, []
    for row, values in addresses.rows_of(session.view(), loc, _MAX_LISTINGS, cancel):
        cancel.check()
        file = session.owner(row)
        (line,) = session.lines(file, [(row, "loc")])
        found.append(Listing(row, file, Details(sitemap=file.url, line=line, **values)))
    return found


def listings_of_row(sitemap: OpenSitemap, row: int, cancel: Cancel) -> list[Listing]:
    sitemap.session.owner(row)
    if (loc := addresses.address_of(sitemap.session.view(), row, cancel)) is None:
        raise SitemapError(Message("service.no-page"))
    return listings(sitemap, loc, cancel)


def _loosely(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|/$", "", unquote(url).lower())


def look_up(sitemap: OpenSitemap, page: str, cancel: Cancel) -> list[tuple[str, File, bool]]:
    """Where a page that the browser shows is listed: the address as written, its file, and whether
    it is the same address rather than a near miss in scheme, www, case, query or final slash.
    """
    address = parse_address(page)
    if address is None:
        return []
    bare = _loosely(address.url.partition("?")[0])
    session, found = sitemap.session, []
    view = session.view(Query.of({"contains": bare[bare.find("/") :] if "/" in bare else bare}))
    for row, loc in addresses.short_addresses(view, 3 * len(address.url) + 16, cancel):
        if _loosely(loc) in (bare, _loosely(address.url)) or not loc.isascii():
            listed = parse_address(loc)
            if listed and _loosely(listed.url) in (bare, _loosely(address.url)):
                found.append((loc, session.owner(row), unquote(listed.url) == unquote(address.url)))
    return sorted(found, key=lambda match: not match[2])[:_MAX_LISTINGS]

"""Every listing of one page, in full."""

import json
import re
from typing import NamedTuple
from urllib.parse import unquote

from ..base.cancel import Cancel
from ..base.results import Alternate, Details
from ..loading.files import File
from ..loading.session import Session
from ..net.address import parse_address
from ..parse.rows import items_in
from ..store.query import Query
from ..store.sql import bind

_CELLS = "id, loc, lastmod, changefreq, priority, images, alternates, videos, news"
_MAX_LISTINGS = 500


class Listing(NamedTuple):
    row: int
    file: File
    details: Details


def listings(session: Session, loc: str, cancel: Cancel) -> list[Listing]:
    rows = session.view(Query()).shown(cancel)
    select = f"SELECT {_CELLS} FROM {rows} WHERE loc = {bind(loc)} ORDER BY position LIMIT {_MAX_LISTINGS}"
    found = []
    for row, *fields, images, alternates, videos, news in session.database.query(select, cancel):
        cancel.check()
        file = session.owner(row)
        details = Details(
            fields[0],
            file.url,
            session.lines(file, [(row, "loc")])[0],
            fields[1],
            fields[2],
            fields[3],
            [
                {"loc": image[0], **dict(zip(image[1::2], image[2::2], strict=True))}
                for image in items_in(images)
            ],
            [Alternate(*alternate) for alternate in items_in(alternates)],
            json.loads(videos or "[]"),
            json.loads(news or "null"),
        )
        found.append(Listing(row, file, details))
    return found


def _loosely(url: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|/$", "", unquote(url).lower())


def look_up(session: Session, page: str, cancel: Cancel) -> list[tuple[str, File, bool]]:
    """Where a page that the browser shows is listed: the address as written, its file, and whether
    it is the same address rather than a near miss in scheme, www, case, query or final slash.
    """
    address = parse_address(page)
    if address is None:
        return []
    bare = _loosely(address.url.partition("?")[0])
    rows = session.view(Query(contains=bare[bare.find("/") :] if "/" in bare else bare)).shown(cancel)
    longest = 3 * len(address.url) + 16
    found = []
    for row, loc in session.database.stream(
        f"SELECT id, loc FROM {rows} WHERE strlen(loc) <= {longest}", cancel
    ):
        if _loosely(loc) in (bare, _loosely(address.url)) or not loc.isascii():
            listed = parse_address(loc)
            if listed and _loosely(listed.url) in (bare, _loosely(address.url)):
                found.append((loc, session.owner(row), unquote(listed.url) == unquote(address.url)))
    return sorted(found, key=lambda match: not match[2])[:_MAX_LISTINGS]

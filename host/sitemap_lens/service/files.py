"""One file of an open sitemap: its text, XPath on it, and its tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..base.cancel import Cancel
from ..base.errors import UsageError
from ..base.messages import Message, clipped
from ..loading.files import File
from .sitemap import OpenSitemap

if TYPE_CHECKING:
    from ..base.results import Matches


def file_at(sitemap: OpenSitemap, url: str | None, cancel: Cancel) -> File:
    """By its address in the report; by default, the source."""
    session = sitemap.session
    files = [file for file in session.files() if url in (None, file.url)]
    if url is None and session.source.is_site:
        # A site's own file is robots.txt; what is wanted is its first sitemap.
        files = session.root.children
        if files and files[0].state == "listed":
            session.load(cancel, files[:1], deep=False)
    if not files:
        raise UsageError(Message("service.no-file", file=clipped(url or "", 200)))
    return files[0]


def xpath(sitemap: OpenSitemap, file: File, expression: str, cancel: Cancel) -> "Matches":
    from ..inspect import tree

    return tree.xpath(file, expression, cancel)


def convert(sitemap: OpenSitemap, file: File, cancel: Cancel) -> Iterator[bytes]:
    from ..inspect import tree

    return tree.convert(file, sitemap.session.database.workspace, cancel)

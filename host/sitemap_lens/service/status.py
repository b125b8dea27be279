"""The status check."""

from collections.abc import Callable
from pathlib import Path

from ..base.cancel import Cancel
from ..base.errors import SitemapError
from ..base.messages import Message
from ..base.results import StatusSummary
from ..status import check
from ..store.view import View
from .sitemap import OpenSitemap


def check_status(
    sitemap: OpenSitemap,
    view: View,
    limit: int,
    sample: bool,
    progress: Callable[[int, int], object],
    cancel: Cancel,
) -> StatusSummary:
    """From then on, the sitemap's views carry the answers."""
    return check.check_status(sitemap.session, view, sitemap.statuses, limit, sample, progress, cancel)


def resume(sitemap: OpenSitemap, path: Path) -> None:
    """Takes over the answers in an earlier check's output."""
    from ..status.earlier import earlier_answers

    try:
        data = path.read_bytes()
    except OSError as error:
        raise SitemapError(Message("status.cannot-open", name=str(path), detail=error.strerror)) from error
    sitemap.statuses.record(earlier_answers(data, str(path)))

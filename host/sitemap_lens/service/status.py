"""The status check."""

from collections.abc import Callable

from ..base.cancel import Cancel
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

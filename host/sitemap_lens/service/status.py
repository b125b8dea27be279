"""The status check."""

from collections.abc import Callable
from pathlib import Path

from ..base.cancel import Cancel
from ..base.results import StatusSummary
from ..status import check
from ..store.statuses import Status
from ..store.view import View
from .sitemap import OpenSitemap


def check_status(
    sitemap: OpenSitemap,
    view: View,
    limit: int,
    sample: bool,
    progress: Callable[[int, int], object],
    cancel: Cancel,
    answered: Callable[[list[Status]], object] = lambda fresh: None,
) -> StatusSummary:
    """From then on, the sitemap's views carry the answers."""

    def tell(fresh: list[Status], done: int, total: int) -> None:
        answered(fresh)
        progress(done, total)

    return check.check_status(sitemap.session, view, sitemap.statuses, limit, sample, tell, cancel)


def resume(sitemap: OpenSitemap, path: Path) -> None:
    """Takes over the answers in an earlier check's output."""
    from ..status.earlier import earlier_answers

    sitemap.statuses.record(earlier_answers(path.read_bytes(), str(path)))

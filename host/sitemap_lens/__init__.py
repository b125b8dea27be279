"""Every URL of a sitemap, exactly as written, or a plain statement of what is missing and why.

    import sitemap_lens

    with sitemap_lens.load("https://example.com/sitemap.xml") as sitemap:
        sitemap.export("blog.csv", contains="/blog/", modified_since="2026-01-01")

The names in `__all__` are the public API. Every module is internal.
"""

from typing import TYPE_CHECKING

from .base.errors import SitemapError, UsageError
from .base.version import VERSION as __version__

if TYPE_CHECKING:
    from .api import Audit, Diff, Sitemap, load, snapshots
    from .base.results import (
        Alternate,
        Bar,
        Details,
        FileReport,
        Finding,
        Group,
        Match,
        Matches,
        NothingRead,
        Overview,
        Repair,
        Report,
        Row,
        SavedSnapshot,
        Section,
        Side,
        StatusSummary,
        Written,
    )

__all__ = [
    "Alternate",
    "Audit",
    "Bar",
    "Details",
    "Diff",
    "FileReport",
    "Finding",
    "Group",
    "Match",
    "Matches",
    "NothingRead",
    "Overview",
    "Repair",
    "Report",
    "Row",
    "SavedSnapshot",
    "Section",
    "Side",
    "Sitemap",
    "SitemapError",
    "StatusSummary",
    "UsageError",
    "Written",
    "__version__",
    "load",
    "snapshots",
]


def __getattr__(name: str) -> object:
    # Imported at first use: start-up is most of a small job, and many commands need none of this.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api
    from .base import results

    return getattr(results if hasattr(results, name) else api, name)

"""Every URL of a sitemap, exactly as written, or a plain statement of what is missing and why.

    import sitemap_lens

    with sitemap_lens.load("https://example.com/sitemap.xml") as sitemap:
        sitemap.export("blog.csv", contains="/blog/", modified_since="2026-01-01")

The names in `__all__` are the public API. Every module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .base.errors import SitemapError, UsageError
from .base.version import VERSION as __version__

if TYPE_CHECKING:
    from .api import Audit, Diff, Sitemap, load, snapshots
    from .api.coverage import Coverage, ListReport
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
    "Coverage",
    "Details",
    "Diff",
    "FileReport",
    "Finding",
    "Group",
    "ListReport",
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
    modules = (import_module(home, __name__) for home in (".base.results", ".api", ".api.coverage"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))

"""The library. The command line is a thin skin over this."""

from .audit import Audit
from .diff import Diff
from .sitemap import Sitemap, load, snapshots
from .tables import Filters, Result

__all__ = ["Audit", "Diff", "Filters", "Result", "Sitemap", "load", "snapshots"]

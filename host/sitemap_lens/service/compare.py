"""Comparing two sitemaps."""

from collections.abc import Mapping

from ..base.cancel import Cancel
from ..compare import changes
from ..compare.hosts import HostMap
from .sitemap import OpenSitemap


def compare(
    holder: OpenSitemap,
    old: OpenSitemap,
    new: OpenSitemap,
    hosts: Mapping[str, str],
    strict: bool,
    cancel: Cancel,
) -> changes.Comparison:
    """`holder` keeps the result, so either side may be closed afterwards."""
    found = changes.compare(old.session, new.session, holder.session, HostMap(hosts), strict, cancel)
    holder.results["changes"] = found.table
    return found

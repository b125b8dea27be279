"""The status check as a command."""

from typing import Any

import click

from ..store.tables import PAGE_FIELDS
from .options import (
    filter_options,
    filters_in,
    format_in,
    format_options,
    loaded,
    source_options,
)
from .terminal import counted, progress_bar, warn
from .urls import export_pages


@click.command()
@click.option("--limit", type=click.IntRange(1), default=100, metavar="N", help="Pages to request (100).")
@click.option("--sample", is_flag=True, help="Spread them across sections, not the first rows.")
@format_options
@filter_options(PAGE_FIELDS)
@source_options
def status(**options: Any) -> int:
    """Request pages: HTTP status, redirect target, noindex and canonical."""
    filters, format = filters_in(options), format_in(options, "tsv")
    # It chooses among the answers, so it cannot choose what to request.
    wanted = filters.pop("status")
    with loaded(options) as sitemap:
        rows = sitemap.count(**filters)
        warn(f"Checking up to {options['limit']:,} of {counted(rows, 'URL')}; --limit changes that.")
        with progress_bar("Checking") as update:
            summary = sitemap.check_status(
                options["limit"],
                sample=options["sample"],
                progress=lambda done, total: update(done, total, f"{done:,} of {total:,} pages"),
                **filters,
            )
        code = export_pages(sitemap, options, format, {**filters, "status": wanted})
        warn(f"Checked {counted(summary.checked, 'URL')}. This does not tell whether a page is indexed.")
        if summary.off_site:
            warn(f"{counted(summary.off_site, 'row')} not on this site went unchecked; see --allow-host.")
    return code

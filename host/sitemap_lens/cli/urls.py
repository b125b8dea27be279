"""Commands that write rows."""

from typing import TYPE_CHECKING, Any, get_args

import click

from ..base.messages import counted
from ..base.terms import StatusFilter
from .options import (
    Options,
    exit_code,
    filter_options,
    filters_in,
    format_in,
    format_options,
    loaded,
    source_options,
)
from .terminal import output, progress_bar, warn

if TYPE_CHECKING:
    from ..api import Filters, Sitemap


def _export(sitemap: "Sitemap", options: Options, format: str, filters: "Filters") -> int:
    """Gives the exit code."""
    from ..base.results import Written

    written, more = Written(), {name: options.get(name) for name in ("items", "base_url")}
    with output(options["output"], format) as target:
        written = sitemap.export(target, format, bom=not options["no_bom"], **more, **filters)
    for remark in written.remarks:
        warn(f"Note: {remark}")
    dated = filters["modified_since"] or filters["modified_until"]
    if dated and (undated := sitemap.undated(**filters)):
        warn(f"Note: the date filter hides {counted(undated, 'undated row')}.")
    return 3 if written.left_out else exit_code(sitemap)


@click.command()
@format_options
@filter_options
@click.option(
    "--items", type=click.Choice(["images", "alternates", "videos"]), help="One row for each of these."
)
@click.option("--base-url", metavar="URL", help="For xml: the folder in which the files will be published.")
@source_options
def urls(**options: Any) -> int:
    """List the URLs of a sitemap, an index or a site."""
    filters, format = filters_in(options), format_in(options, "txt")
    with loaded(options) as sitemap:
        return _export(sitemap, options, format, filters)


@click.command()
@click.option("--limit", type=click.IntRange(1), default=100, metavar="N", help="Pages to request (100).")
@click.option("--sample", is_flag=True, help="Spread them across sections, not the first rows.")
@click.option(
    "--status",
    "show",
    type=click.Choice(get_args(StatusFilter)),
    help="Write only the rows with this result.",
)
@format_options
@filter_options
@source_options
def status(**options: Any) -> int:
    """Request pages: HTTP status, redirect target, noindex and canonical."""
    filters, format = filters_in(options), format_in(options, "tsv")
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
        code = _export(sitemap, options, format, {**filters, "status": options["show"]})
        warn(f"Checked {counted(summary.checked, 'URL')}. This does not tell whether a page is indexed.")
        if summary.off_site:
            warn(f"{counted(summary.off_site, 'row')} not on this site went unchecked; see --allow-host.")
    return code

"""Commands for before and after: snapshots, and comparing two sources."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

import click

from ..base.messages import counted
from ..base.terms import Change
from .options import (
    as_json,
    exit_code,
    format_in,
    format_options,
    load_options,
    loaded,
    row_filter_options,
    source_argument,
    source_options,
    text_or_json,
    write_report,
)
from .terminal import one_line, output, warn, write_lines

if TYPE_CHECKING:
    from ..api import ChangeFilters, Diff

_FILTERS = ("contains", "modified_since", "modified_until", "section", "sort", "change")


@click.command()
@click.option("--name", help="Its name in the shared folder. By default, the host and the time.")
@source_options
def snapshot(**options: Any) -> int:
    """Save a source's rows, files and gaps as one file."""
    from ..snapshot.folder import free_path

    if options["name"] is not None:
        if options["output"]:
            raise click.UsageError("Give --name or -o, not both.")
        free_path(options["name"])
    with loaded(options) as sitemap:
        path = sitemap.snapshot(options["output"], name=options["name"])
    again = "" if options["output"] else f" Open it as snapshot:{Path(path).stem}"
    warn(f"Saved {counted(sitemap.report.urls, 'URL')}.{again}")
    write_lines([str(path)])
    return exit_code(sitemap)


@click.command()
@text_or_json
@click.option("--rename", nargs=2, metavar="NAME NEW", help="Give a snapshot another name.")
@click.option("--delete", metavar="NAME", help="Delete a snapshot.")
def snapshots(format: str, rename: tuple[str, str] | None, delete: str | None) -> None:
    """List, rename or delete the snapshots in the shared folder."""
    from ..base.folders import snapshot_folder
    from ..snapshot import folder as saved

    if rename:
        saved.rename(*rename)
    if delete is not None:
        saved.delete(delete)
    found = saved.snapshots()
    lines = (
        f"{one_line(each.name)}\t"
        + (
            one_line(each.problem)
            if each.problem
            else f"{each.retrieved_at}\t{counted(each.urls, 'URL')}{'' if each.complete else ', incomplete'}"
            f"\t{one_line(each.source or '')}"
        )
        for each in found
    )
    write_lines([as_json(found)] if format == "json" else lines)
    warn(f"{counted(len(found), 'snapshot')} in {snapshot_folder()}")


@click.command()
@source_argument("old")
@source_argument("new")
@click.option("--map-host", "hosts", multiple=True, metavar="OLD=NEW", help="Match one host with another.")
@click.option("--strict", is_flag=True, help="With any gap on one side, call all that it lacks unknown.")
@click.option("--change", type=click.Choice(get_args(Change)), help="Write only rows of this kind.")
@click.option("--redirect-map", is_flag=True, help="Write the absent rows as the columns from and to.")
@format_options
@row_filter_options
@load_options
def diff(**options: Any) -> int:
    """Compare two sources: added, absent, changed or unknown."""
    from dataclasses import replace

    from ..api import to_query
    from ..compare.hosts import HostMap, parse_pairs

    if options["old"] == options["new"] == "-":
        raise click.UsageError("Only one side can be standard input.")
    filters = cast("ChangeFilters", {name: options[name] for name in _FILTERS})
    format, hosts = format_in(options, "tsv"), HostMap(parse_pairs(list(options["hosts"]))).hosts
    to_query(filters)
    with (
        loaded({**options, "source": options["old"]}) as old,
        loaded({**options, "source": options["new"]}) as new,
        output(options["output"], format) as target,
    ):
        result = old.diff(new, map_hosts=hosts, strict=options["strict"])
        result.export(
            target, format, bom=not options["no_bom"], redirect_map=options["redirect_map"], **filters
        )
    complete = old.complete and new.complete
    both = replace(
        new.report,
        source=f"{old.report.source} → {new.report.source}",
        complete=complete,
        files=old.report.files + new.report.files,
        summary=f"Old: {old.report.summary}. New: {new.report.summary}",
    )
    write_report(both, options["report"])
    _summarise(result)
    return 0 if complete else 3


def _summarise(result: "Diff") -> None:
    for name, side in (("Old", result.old), ("New", result.new)):
        when = f"retrieved {side.retrieved_at}" if side.retrieved_at else "a file of unknown retrieval time"
        warn(f"{name}: {side.source}, {when}, {counted(side.urls, 'URL')}.")
    counts = ", ".join(f"{number:,} {change}" for change, number in result.counts.items())
    warn(f"{counts}. Addresses match exactly; absent means not in the new sitemap.")
    if result.counts["unknown"]:
        warn("An unknown URL may sit in a file that was not read on the other side.")

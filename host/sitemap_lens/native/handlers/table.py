"""The table: views, their windows, exports and the status check."""

from ...base.cancel import Cancel
from ...base.errors import SitemapError
from ...export.job import Job
from ...export.output import Output
from ...store import sql
from ...store.parts import ROW_BITS, ROW_MASK
from ...store.query import Query
from ...store.view import View
from ..host import Call, Host, handler
from ..replies import Checked, Count, Exported, Table, TableRow, Window
from ..requests import ExportRequest, Rows, StatusRequest, ViewRequest
from .loading import LONGEST_TEXT, file_row

_LISTED_FILES = 20


def _cell(column: str) -> str:
    if column in ("images", "alternates", "videos"):
        return sql.count(column)
    if column == "sitemaps":
        return f"list_transform(sitemaps[:{_LISTED_FILES}], lambda name: left(name, {LONGEST_TEXT}))"
    return column if column in ("noindex", "times_listed") else f"left({column}::TEXT, {LONGEST_TEXT + 1})"


def _window(host: Host, view: View, offset: int, limit: int, cancel: Cancel) -> list[TableRow]:
    columns = [*view.columns, *(["sitemaps"] if {"sitemap", "times_listed"} <= {*view.columns} else [])]
    found = view.window(", ".join(map(_cell, columns)), offset, limit, cancel)
    marks = host.audit[1].worst([row[0] for row in found], cancel) if host.audit else {}
    root, rows = host.session.root, []
    for row, *cells in found:
        values = dict(zip(columns, cells, strict=True))
        if "change" in values:
            values = {"change": values.pop("change"), "loc": values.pop("loc"), "values": values}
        if view.listing and root.listing and row >> ROW_BITS == root.listing.number:
            values["child"] = file_row(root.children[row & ROW_MASK])
        rows.append(
            TableRow(id=row, clipped=len(values["loc"]) > LONGEST_TEXT, mark=marks.get(row), **values)
        )
    return rows


def _view(host: Host, request: ViewRequest) -> View:
    query = Query(**request.filters.model_dump())
    if not request.compared:
        return host.session.view(query, own=request.own)
    if host.comparison is None:
        raise SitemapError("There are changes only after `compare`.")
    from ...compare.view import ChangeView

    return ChangeView(host.comparison, query)


@handler()
def view(host: Host, request: ViewRequest, call: Call) -> Table:
    if request.filters.rule is not None and host.audit is None:
        raise SitemapError("A rule can filter the table only after `check`.")
    host.stop_background()
    shown = _view(host, request)
    counts = shown.counts(call.cancel)
    rows = _window(host, shown, request.offset, request.limit, call.cancel)
    call.cancel.check()
    number = host.keep(shown)
    if not any(file.state in ("waiting", "loading") for file in host.session.files()):
        shown.order_behind()
    return Table(
        view=number,
        listing=shown.listing,
        columns=shown.columns,
        total=counts.total,
        shown=counts.shown,
        undated=counts.undated,
        rows=rows,
    )


@handler()
def rows(host: Host, request: Rows, call: Call) -> Window:
    return Window(rows=_window(host, host.view(request.view), request.offset, request.limit, call.cancel))


@handler()
def export(host: Host, request: ExportRequest, call: Call) -> Exported:
    shown = host.view(request.view)
    job = Job(host.session, shown, call.cancel, request.items, host.session.source.file_stem)
    job.progress = lambda rows: call.progress(Count(done=rows, total=shown.counts(call.cancel).shown))
    output = Output(job, request.format)
    call.stream(output.chunks(may_zip=True), lambda: job.rows)
    return Exported(rows=job.rows, suffix=output.suffix, remarks=job.remarks)


@handler()
def status(host: Host, request: StatusRequest, call: Call) -> Checked:
    from ...status.check import check_status

    summary = check_status(
        host.session,
        host.view(request.view),
        call.cancel,
        limit=request.limit,
        sample=request.sample,
        progress=lambda done, total: call.progress(Count(done=done, total=total)),
    )
    return Checked(summary=summary)

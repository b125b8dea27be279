"""The table: views, their windows, exports and the status check."""

from ...cancel import Cancel
from ...export.stream import export_view
from ...model import SitemapError
from ...store import sql
from ...store.parts import ROW_BITS, ROW_MASK
from ...store.query import Query
from ...store.view import View
from ..host import Call, Host, handler
from ..replies import Checked, Count, Exported, Table, TableRow, Window
from ..requests import ExportRequest, Rows, StatusRequest, ViewRequest
from .loading import LONGEST_TEXT, file_row


def _cell(column: str) -> str:
    if column in ("images", "alternates", "videos"):
        return sql.count(column)
    return column if column == "noindex" else f"left({column}, {LONGEST_TEXT + 1})"


def _window(host: Host, view: View, offset: int, limit: int, cancel: Cancel) -> list[TableRow]:
    found = view.window(", ".join(map(_cell, view.columns)), offset, limit, cancel)
    marks = host.audit[1].worst([row[0] for row in found], cancel) if host.audit else {}
    root, rows = host.session.root, []
    for row, *cells in found:
        values = dict(zip(view.columns, cells, strict=True))
        if view.listing and root.listing and row >> ROW_BITS == root.listing.number:
            values["child"] = file_row(root.children[row & ROW_MASK])
        rows.append(TableRow(id=row, clipped=len(cells[0]) > LONGEST_TEXT, mark=marks.get(row), **values))
    return rows


@handler()
def view(host: Host, request: ViewRequest, call: Call) -> Table:
    if request.filters.rule is not None and host.audit is None:
        raise SitemapError("A rule can filter the table only after `check`.")
    host.stop_background()
    shown = host.session.view(Query(**request.filters.model_dump()), own=request.own)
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
    chunks = export_view(host.view(request.view), request.format, call.cancel, items=request.items)
    call.stream(chunks, lambda: chunks.rows)
    return Exported(rows=chunks.rows)


@handler()
def status(host: Host, request: StatusRequest, call: Call) -> Checked:
    from ...status import check_status

    summary = check_status(
        host.session,
        host.view(request.view),
        call.cancel,
        limit=request.limit,
        sample=request.sample,
        progress=lambda done, total: call.progress(Count(done=done, total=total)),
    )
    return Checked(summary=summary)

"""A workbook for a colleague: the rows, the files with their gaps, the findings, and what it proves."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

import xlsxwriter

from ..base.dates import read_date
from ..base.errors import SitemapError
from ..base.messages import Message
from ..base.results import FileReport
from ..store.database import no_room
from .about import about
from .job import Files, Job

SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_WIDTHS = {
    **dict.fromkeys(("loc", "url", "sitemap", "image", "href", "redirect", "canonical", "from"), 60),
    **dict.fromkeys(("lastmod", "lastmod_text", "fetched_at", "rule"), 26),
    **dict.fromkeys(("reason", "message"), 130),
}
_FILE_COLUMNS = ("url", "state", "kind", "entries", "http_status", "fetched_at", "reason")
_FINDING_COLUMNS = ("severity", "rule", "loc", "message", "sitemap", "line")


@lru_cache(maxsize=4096)
def _as_date(written: str | None) -> datetime | str | None:
    read = read_date(written, in_utc=False) if written else None
    # Excel has no dates before 1900, and is a day out until March of that year.
    return read[1].replace(microsecond=0) if read and read[1].year > 1900 else written


class _Book:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._bold = book.add_format({"bold": True, "bg_color": "#EEF1F5", "valign": "top"})
        self._left = book.add_format({"align": "left"})
        self._wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        self._day = book.add_format({"num_format": "yyyy-mm-dd", "align": "left"})
        self._time = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss", "align": "left"})

    def _put(self, sheet: Any, row: int, column: int, value: object, style: Any = None) -> None:
        """Never `write`, which takes some texts for formulas and links."""
        if isinstance(value, str):
            if len(value) > _CELL_CHARACTERS:
                raise SitemapError(Message("export.long-cell", length=len(value), limit=_CELL_CHARACTERS))
            sheet.write_string(row, column, value, style)
        elif isinstance(value, datetime):
            timed = value.hour or value.minute or value.second
            sheet.write_datetime(row, column, value, self._time if timed else self._day)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif value is not None:
            sheet.write_number(row, column, value)

    def _sheet(self, name: str, headings: Sequence[str]) -> Any:
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(headings):
            width = next((width for end, width in _WIDTHS.items() if heading.endswith(end)), len(heading) + 6)
            sheet.set_column(column, column, width, self._left)
            self._put(sheet, 0, column, heading, self._bold)
        return sheet

    def table(
        self, name: str, headings: Sequence[str], rows: Iterable[Sequence[object]], done: Callable[[], object]
    ) -> None:
        """As many sheets as the rows need."""
        sheet, sheets, filled = self._sheet(name, headings), 1, 0
        for values in rows:
            if filled + 1 == SHEET_ROWS:
                sheet.autofilter(0, 0, filled, len(headings) - 1)
                sheets, filled = sheets + 1, 0
                sheet = self._sheet(f"{name} {sheets}", headings)
            filled += 1
            for column, value in enumerate(values):
                self._put(sheet, filled, column, value)
            done()
        sheet.autofilter(0, 0, filled, len(headings) - 1)

    def about(self, facts: Iterable[tuple[str, str]]) -> None:
        sheet = self._book.add_worksheet("About")
        sheet.set_column(0, 0, 30)
        sheet.set_column(1, 1, 110)
        for row, (label, text) in enumerate(facts):
            self._put(sheet, row, 0, label, self._bold)
            self._put(sheet, row, 1, text[:_CELL_CHARACTERS], self._wrapped)


def _rows(job: Job) -> tuple[list[str], Iterator[list[object]]]:
    cells = [column for column in job.view.columns(job.items) if column.text]
    names = [column.name for column in cells]
    dates = [at for at, column in enumerate(cells) if column.kind == "date"]
    # Where a text is a number, the number follows the row's texts.
    numbers = {at: column.number for at, column in enumerate(cells) if column.number}

    def rows() -> Iterator[list[object]]:
        for found in job.view.stream(
            [*(str(c.text) for c in cells), *numbers.values()], job.cancel, job.items
        ):
            values = [*found[: len(cells)], *(found[at] for at in dates)]
            for at, number in zip(numbers, found[len(cells) :], strict=True):
                values[at] = values[at] if number is None else number
            for at in dates:
                values[at] = _as_date(values[at])
            yield values

    return [*names, *(f"{names[at]}_text" for at in dates)], rows()


def _file_row(file: FileReport) -> list[object]:
    values = {**vars(file), "fetched_at": _as_date(file.fetched_at)}
    return [values[name] for name in _FILE_COLUMNS]


def _fill(book: _Book, job: Job) -> None:
    book.table("URLs", *_rows(job), job.count_row)
    basis, more = job.basis(), []
    by_side = len(basis.sides) > 1
    files = [[role] * by_side + _file_row(file) for role, side in basis.sides.items() for file in side.files]
    book.table("Files", ["side"] * by_side + list(_FILE_COLUMNS), files, job.cancel.check)
    if job.view.table.kind in ("pages", "listing"):
        findings = job.audit()
        rows = ([_short(getattr(f, name)) for name in _FINDING_COLUMNS] for f in findings.all(job.cancel))
        book.table("Findings", _FINDING_COLUMNS, rows, job.cancel.check)
        more = [
            ("Findings", f"They cover all files read, whatever the filters. {findings.remark or ''}".strip())
        ]
    book.about(about(job, basis, more))


def _short(value: object) -> object:
    return (
        value[: _CELL_CHARACTERS - 1] + "…" if isinstance(value, str) and value[_CELL_CHARACTERS:] else value
    )


def write(job: Job) -> Files:
    path = job.new_path("xlsx")
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    book = xlsxwriter.Workbook(str(path), options)
    book.set_properties({"created": job.session.retrieved_at.replace(tzinfo=None)})
    try:
        _fill(_Book(book), job)
        book.close()
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise no_room(error) from error
    finally:
        for sheet in book.worksheets():
            with suppress(OSError):
                sheet.row_data_fh.close()
    return {f"{job.name}.xlsx": path}

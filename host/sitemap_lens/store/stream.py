"""Turns selections of rows into the chunks of a file."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..base.cancel import Cancel, side_by_side
from ..base.files import chunks_of
from .cells import Items, rows_and_cells
from .database import Database
from .lines import Cell, Format, format_named
from .sql import bind
from .view import View


class Export:
    """Iterate for the bytes. `rows` is how many rows they have held so far."""

    def __init__(
        self,
        database: Database,
        selections: Iterable[tuple[str, bool]],
        cells: Sequence[Cell],
        format: Format,
        cancel: Cancel,
        bom: bool = True,
    ) -> None:
        self.rows = 0
        self._database, self._selections, self._cells = database, selections, cells
        self._format, self._cancel, self._bom = format, cancel, bom

    def __iter__(self) -> Iterator[bytes]:
        if not self._format.is_array:
            yield self._format.heading(self._cells, self._bom)
            yield from self._lines(self._format.newline)
            return
        # Every line ends in a comma; holding two bytes back lets the last one lose it.
        held = b"[\n"
        for chunk in self._lines(",\n"):
            joined = held + chunk
            yield joined[:-2]
            held = joined[-2:]
        yield b"\n]\n" if self.rows else b"[]\n"

    def _lines(self, ending: str) -> Iterator[bytes]:
        line = self._format.line(self._cells)
        if ending != "\n":
            line = f"({line}) || {bind(ending[:-1])}"
        options = "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\\n', USE_TMP_FILE false"
        paths: list[Path] = []

        def write(selection: tuple[str, bool]) -> tuple[Path, int]:
            paths.append(path := self._database.workspace.new_path("out"))
            copy = f"COPY (SELECT {line} {selection[0]}) TO {bind(path)} ({options})"
            return path, self._database.query(copy, self._cancel, tables=selection[1])[0][0]

        written = side_by_side(write, self._selections, self._cancel)
        try:
            for path, rows in written:
                before, size, sent = self.rows, path.stat().st_size, 0
                for chunk in chunks_of(path):
                    self._cancel.check()
                    sent += len(chunk)
                    self.rows = before + rows * sent // size
                    yield chunk
                path.unlink()
        finally:
            written.close()
            for path in paths:
                path.unlink(missing_ok=True)


def export_view(
    view: View, format: str, cancel: Cancel, *, bom: bool = True, items: Items | None = None
) -> Export:
    selections, cells = rows_and_cells(view, items, cancel)
    if format == "txt":
        video = Cell("video", "coalesce(item ->> 'content_loc', item ->> 'player_loc', '')", "")
        names = ("image", "href", "from") if items else ("loc",)
        cells = [cell for cell in cells if cell.name in names] or [video]
    return Export(view.database, selections, cells, format_named(format), cancel, bom)

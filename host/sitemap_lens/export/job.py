"""What every file format is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..base.cancel import Cancel
from ..loading.session import Session
from ..store.cells import Items, rows_and_cells
from ..store.view import View


@dataclass
class Job:
    session: Session
    view: View
    cancel: Cancel
    items: Items | None = None
    name: str = "sitemap"  # what further files are named after
    base_url: str | None = None  # where further files will be published
    progress: Callable[[int], object] = lambda rows: None
    rows: int = 0  # written so far
    left_out: int = 0
    remarks: list[str] = field(default_factory=list)  # what the user must know about the result

    def new_path(self, suffix: str) -> Path:
        return self.view.database.workspace.new_path(suffix)

    def select(self, cells: str) -> Iterator[tuple[Any, ...]]:
        """The rows shown, in the order shown."""
        for selection, _ in rows_and_cells(self.view, self.items, self.cancel)[0]:
            yield from self.view.database.stream(f"SELECT {cells} {selection}", self.cancel)

    def count_row(self) -> None:
        self.rows += 1
        if self.rows % 5000 == 0:
            self.progress(self.rows)


# The files of an export by name, the main one last.
Files = dict[str, Path]

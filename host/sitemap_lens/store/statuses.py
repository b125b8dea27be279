"""The answers of the status check, by address."""

from collections.abc import Iterable
from typing import NamedTuple

from ..base.cancel import Cancel
from .database import Database

_TYPES = {"loc": "TEXT", "status": "TEXT", "redirect": "TEXT", "noindex": "BOOLEAN", "canonical": "TEXT"}


class Status(NamedTuple):
    loc: str
    status: str  # the HTTP status, or what came in its place
    redirect: str | None = None
    noindex: bool | None = None
    canonical: str | None = None


class Statuses:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.table: str | None = None  # None until a check has run

    def record(self, answers: Iterable[Status]) -> None:
        database = self._database
        table = self.table or database.create(_TYPES, Cancel())
        with database.values(_TYPES, answers) as fresh, database.transaction(Cancel()) as run:
            run(f"DELETE FROM {table} WHERE loc IN (SELECT loc FROM {fresh})")
            run(f"INSERT INTO {table} SELECT * FROM {fresh}")
        self.table = table

    def joined(self, rows: str) -> str:
        if self.table:
            return f"(SELECT * FROM {rows} LEFT JOIN {self.table} USING (loc))"
        lacking = (f"NULL::{type} AS {name}" for name, type in _TYPES.items() if name != "loc")
        return f"(SELECT *, {', '.join(lacking)} FROM {rows})"

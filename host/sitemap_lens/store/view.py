"""The rows that a query shows, over a fixed list of parts: counted, in windows, or all in order."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..base.cancel import Cancel
from ..base.errors import SitemapError, UsageError
from .database import Database
from .parts import ROW_BITS, Part, batches, ingest, spooled, stored
from .query import SORT_KEYS, STATUS_COLUMNS, Query
from .repeats import merged, repeats

# Up to here a top-N query answers at once; beyond, the whole order is written down first.
_TOP_ROWS = 500
_SETTLE_SECONDS = 0.5


@dataclass(frozen=True)
class Counts:
    total: int
    shown: int
    undated: int  # rows that only the date filter hides, for having no date
    by_part: dict[int, int]


class View:
    def __init__(
        self, database: Database, parts: Sequence[Part], query: Query, *, listing: bool, from_children: bool
    ) -> None:
        self.database, self.parts, self.query = database, [part for part in parts if part.rows], query
        self.listing = listing
        self.features = {feature for part in parts for feature in part.features}
        self.columns = ["loc", "lastmod"]
        if not listing:
            self.columns += ["changefreq", "priority"]
            self.columns += [name for name in ("images", "alternates", "videos") if name in self.features]
            self.columns += ["sitemap"] if from_children or "listed_in" in self.features else []
            self.columns += ["times_listed"] if query.unique else []
            self.columns += STATUS_COLUMNS if database.has_statuses else ()
        self._check(query)
        self._repeats: str | None = None
        self._counts: Counts | None = None
        self._order: str | None = None
        self._ordering = threading.Lock()
        self.background = Cancel()

    def _check(self, query: Query) -> None:
        if query.change or (query.sort and query.sort not in SORT_KEYS):
            raise UsageError("Only a comparison has changes and old and new values.")
        if query.sort == "times_listed" and not query.unique:
            raise UsageError("Only merged duplicates have the column times_listed.")

    def _rows(self, parts: Sequence[Part]) -> str:
        rows = merged(stored(parts), self._repeats) if self._repeats else stored(parts)
        if "status" in self.columns or self.query.status or self.query.sort in STATUS_COLUMNS:
            return f"(SELECT * FROM {rows} LEFT JOIN db.statuses USING (loc))"
        return rows

    def _matching(self) -> str:
        findings = self.database.findings
        if findings and self._repeats:
            # A merged row has the findings of all its listings.
            joined = f"{findings} LEFT JOIN {self._repeats} USING (id)"
            findings = f"(SELECT rule, coalesce(first_id, id) AS id FROM {joined})"
        return self.query.matching(findings)

    def _filtered(self, parts: Sequence[Part]) -> str:
        return f"(SELECT * FROM {self._rows(parts)} WHERE {self.query.dated()} AND {self._matching()})"

    def shown(self, cancel: Cancel) -> str:
        """The rows shown, in no order."""
        ingest(self.database, self.parts, cancel)
        if self.query.unique and not self._repeats:
            self._repeats = repeats(self.database, self.parts, cancel)
        return self._filtered(self.parts)

    def counts(self, cancel: Cancel) -> Counts:
        if self._counts is None:
            self._counts = self._count(cancel)
        return self._counts

    def _count(self, cancel: Cancel) -> Counts:
        query, total = self.query, sum(part.rows for part in self.parts)
        if query == Query(sort=query.sort, descending=query.descending):
            return Counts(total, total, 0, {part.number: part.rows for part in self.parts})
        self.shown(cancel)
        undated = "count(*) FILTER (day IS NULL)" if query.since or query.until else "0"
        found = self.database.query(
            f"SELECT part, count(*) FILTER ({query.dated()}), {undated} FROM {self._rows(self.parts)} "
            f"WHERE {self._matching()} GROUP BY part",
            cancel,
        )
        by_part = {part: rows for part, rows, _ in found}
        return Counts(total, sum(by_part.values()), sum(row[2] for row in found), by_part)

    def window(self, cells: str, offset: int, limit: int, cancel: Cancel) -> list[tuple[Any, ...]]:
        """Each row is its id, then `cells`."""
        if offset >= self.counts(cancel).shown:
            return []
        shown, ask = self.shown(cancel), self.database.query
        if not self.query.sort:
            parts, skip = self._parts_around(offset, limit, cancel)
            within = f"FROM {self._filtered(parts)} ORDER BY position LIMIT {limit} OFFSET {skip}"
            if skip + limit <= _TOP_ROWS:
                return ask(f"SELECT id, {cells} {within}", cancel)
            ordered = f"SELECT id {within}"
        elif self._order is None and offset + limit <= _TOP_ROWS:
            ordered = f"SELECT id FROM {shown} ORDER BY {self.query.order()} LIMIT {limit} OFFSET {offset}"
        else:
            within = f"rowid >= {offset} AND rowid < {offset + limit}"
            ordered = f"SELECT id FROM {self.write_order(cancel)} WHERE {within} ORDER BY rowid"
        ids = [row[0] for row in ask(ordered, cancel)]
        if not ids:
            return []
        numbers = {row_id >> ROW_BITS for row_id in ids}
        rows = self._rows([part for part in self.parts if part.number in numbers])
        found = ask(f"SELECT id, {cells} FROM {rows} WHERE id IN ({', '.join(map(str, ids))})", cancel)
        by_id = {row[0]: row for row in found}
        return [by_id[row_id] for row_id in ids]

    def _parts_around(self, offset: int, limit: int, cancel: Cancel) -> tuple[list[Part], int]:
        """The parts that a window in document order touches, and how many of their rows precede it."""
        by_part = self.counts(cancel).by_part
        parts: list[Part] = []
        before = skip = 0
        for part in self.parts:
            rows = by_part.get(part.number, 0)
            if rows and before + rows > offset and before < offset + limit:
                skip = skip if parts else offset - before
                parts.append(part)
            before += rows
        return parts, skip

    def write_order(self, cancel: Cancel) -> str:
        with self._ordering:
            if self._order is None:
                table = self.database.new_table()
                ordered = f"SELECT id FROM {self.shown(cancel)} ORDER BY {self.query.order()}"
                self.database.query(f"CREATE TABLE {table} AS {ordered}", cancel)
                self._order = table
            return self._order

    def selections(self, cancel: Cancel) -> Iterator[tuple[str, bool]]:
        """What follows SELECT's list, to give all rows in order, and whether it reads the table."""
        if self.query.sort:
            yield f"FROM {self.shown(cancel)} ORDER BY {self.query.order()}", True
            return
        if self.query.needs_table:
            self.shown(cancel)
        for batch in batches(self.parts):
            if self.query.needs_table or "status" in self.columns or not all(p.spool for p in batch):
                ingest(self.database, batch, cancel)
                yield f"FROM {self._filtered(batch)} ORDER BY position", True
            else:
                yield f"FROM {spooled(batch)} WHERE {self.query.matching(None)}", False

    def order_behind(self) -> None:
        """Have the whole order ready by the time the user scrolls, unless they move on at once."""

        def write() -> None:
            with suppress(SitemapError):
                self.background.sleep(_SETTLE_SECONDS)
                self.write_order(self.background)

        if self.query.sort and self._counts and self._counts.shown > _TOP_ROWS:
            threading.Thread(target=write, name="order", daemon=True).start()

    def close(self) -> None:
        self.background.request()
        with self._ordering:
            if self._order is not None:
                self.database.drop(self._order)
                self._order = None

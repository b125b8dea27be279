"""The result of an audit. Lines are looked up only for the findings that are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, get_args

from ..base.cancel import Cancel
from ..base.results import Finding, Group
from ..base.terms import Severity
from ..loading.files import File
from ..loading.session import Session
from ..store.lines import Cell, format_named
from ..store.parts import ROW_BITS
from ..store.sql import bind, numbers, texts
from ..store.stream import Export
from .rule import Rule

_SEVERITIES: tuple[Severity, ...] = get_args(Severity)
_ORDER = "rank, id NULLS FIRST, line, length(place), place, message"


@dataclass(frozen=True)
class Located:
    """A finding, with what the reader needs to show its file and row."""

    finding: Finding
    file: File
    row: int | None


class Findings:
    def __init__(
        self, session: Session, table: str, files: list[File], rules: list[Rule], remark: str | None
    ) -> None:
        self.table, self.files, self.remark = table, files, remark
        self._session, self._database = session, session.database
        self._rules = {rule.id: rule for rule in rules}
        counted = (
            f"SELECT rule, count(*), count(DISTINCT id) FILTER (id >> {ROW_BITS} IN (SELECT unnest({{}})))"
        )
        pages = numbers(file.pages.number for file in files if file.pages)
        found = self._database.query(f"{counted.format(pages)} FROM {table} GROUP BY rule", Cancel())
        fired = ((self._rules[id], count, rows) for id, count, rows in found)
        groups = [Group(r.id, r.severity, r.title, r.fix, "H" in r.source, n, rows) for r, n, rows in fired]
        self.groups = sorted(groups, key=lambda g: (_SEVERITIES.index(g.severity), -g.count, g.rule))

    def of_rule(self, rule: str, offset: int, limit: int, cancel: Cancel) -> list[Located]:
        return self._located(f"rule = {bind(rule)} ORDER BY {_ORDER} LIMIT {limit} OFFSET {offset}", cancel)

    def of_rows(self, rows: Sequence[int], cancel: Cancel) -> list[Located]:
        found = self._located(f"id IN (SELECT unnest({numbers(rows)})) ORDER BY {_ORDER} LIMIT 1000", cancel)
        return sorted(found, key=lambda located: _SEVERITIES.index(located.finding.severity))

    def worst(self, rows: Sequence[int], cancel: Cancel) -> dict[int, Severity]:
        """The worst severity of each row that has findings."""
        ids = ", ".join(map(str, rows)) or "NULL"
        found = self._database.query(
            f"SELECT DISTINCT id, rule FROM {self.table} WHERE id IN ({ids})", cancel
        )
        marks = [(row, self._rules[rule].severity) for row, rule in found]
        return dict(sorted(marks, key=lambda mark: -_SEVERITIES.index(mark[1])))

    def _located(self, condition: str, cancel: Cancel) -> list[Located]:
        cells = "rank, id, place, line, rule, loc, message"
        found = self._database.query(f"SELECT {cells} FROM {self.table} WHERE {condition}", cancel)
        lines: dict[tuple[int, str], int] = {}
        for rank, group in groupby(found, key=lambda row: row[0]):
            places = [(row[1], row[2]) for row in group if row[2] is not None]
            lines.update(zip(places, self._session.lines(self.files[rank], places), strict=True))
        return [
            Located(
                self._finding(rule, rank, lines.get((row, place), line), loc, message), self.files[rank], row
            )
            for rank, row, place, line, rule, loc, message in found
        ]

    def _finding(self, rule: str, rank: int, line: int | None, loc: str | None, problem: str) -> Finding:
        definition = self._rules[rule]
        return Finding(rule, definition.severity, self.files[rank].url, line, loc, problem, definition.fix)

    def _everything(self, cancel: Cancel) -> str:
        """All findings with their lines, worst rule first."""
        ask, lines = self._database.query, self._database.new_table()
        ask(f"CREATE TABLE {lines} (id BIGINT, place TEXT, located BIGINT)", cancel)
        for (rank,) in ask(f"SELECT DISTINCT rank FROM {self.table} WHERE place IS NOT NULL", cancel):
            wanted = f"SELECT DISTINCT id, place FROM {self.table} WHERE rank = {rank} AND place IS NOT NULL"
            places: list[Any] = ask(f"{wanted} ORDER BY id", cancel)
            ids, names = zip(*places, strict=True)
            lists = (numbers(ids), texts(names), numbers(self._session.lines(self.files[rank], places)))
            ask(f"INSERT INTO {lines} SELECT {', '.join(f'unnest({values})' for values in lists)}", cancel)
        rules = [self._rules[group.rule] for group in self.groups]
        return f"""
            FROM (
                SELECT * REPLACE (coalesce(located, line) AS line),
                    list_position({texts(rule.id for rule in rules)}, rule) AS number
                FROM {self.table} LEFT JOIN {lines} USING (id, place)
            )
            JOIN (
                SELECT unnest({texts(rule.id for rule in rules)}) AS rule,
                    unnest({texts(r.fix for r in rules)}) AS fix,
                    unnest({texts(rule.severity for rule in rules)}) AS severity
            ) USING (rule)
            JOIN (
                SELECT unnest(range({len(self.files)})) AS rank,
                    unnest({texts(f.url for f in self.files)}) AS sitemap
            ) USING (rank)
            ORDER BY number, {_ORDER}"""

    def all(self, cancel: Cancel) -> Iterator[Finding]:
        select = f"SELECT rule, rank, line, loc, message {self._everything(cancel)}"
        return (self._finding(*row) for row in self._database.stream(select, cancel))

    def export(self, format: str, cancel: Cancel, *, bom: bool = True) -> Export:
        names = ("rule", "severity", "sitemap", "line", "loc")
        cells = [Cell(name, name, name, name in ("rule", "severity", "line")) for name in names]
        cells.append(Cell("message", "(message || ' ' || fix)", "(message || ' ' || fix)"))
        return Export(
            self._database, [(self._everything(cancel), True)], cells, format_named(format), cancel, bom
        )

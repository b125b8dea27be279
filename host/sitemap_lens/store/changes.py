"""Finds the rows of two views that differ. Digests sift out those that do not, before any join."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ..base.cancel import Cancel, side_by_side
from ..base.messages import Message
from ..base.terms import Change
from ..parse.rows import FIELD, ITEM, PART
from . import sql
from .columns import LASTMOD, LOC, Column, Items
from .database import Database
from .parts import ROW_BITS, read_other_dates, stored, usual_dates
from .sql import bind, texts
from .tables import Basis, ResultTable, Selection, Subset
from .view import View

ITEMS = ("images", "alternates", "videos", "news")
COMPARED = ("lastmod", "changefreq", "priority", *ITEMS)
CHANGE_FIELDS = frozenset({"loc", "day", "sitemap", "change"})
_SIDES = ("old", "new")
_FROM = Column("from", "address", "loc")
_REDIRECTS = Items("(FROM {} WHERE change = 'absent')", [_FROM, Column("to", text="NULL::TEXT")], _FROM)


@dataclass(frozen=True)
class ComparedSide:
    view: View
    hosts: Sequence[tuple[str, str]]  # a pattern for an origin, with its scheme as a group, and its new form
    # Which of its files list addresses that the other side may have in a file that was not read.
    doubtful: Callable[[list[str]], Iterable[str]] | None


def _mapped(column: str, hosts: Sequence[tuple[str, str]]) -> str:
    for origin, replacement in hosts:
        # An address may also stand in a list of items. The mark keeps a later mapping off this one's result.
        pattern = f'(?i)(^|[{PART}{ITEM}"]){origin}([/?#"{PART}{ITEM}]|$)'
        marked = "\\1\x03" + replacement.replace("\\g<1>", "\\2") + "\\3"
        column = f"regexp_replace({column}, {bind(pattern)}, {bind(marked)}, 'g')"
    return f"replace({column}, chr(3), '')" if hosts else column


def _comparable(name: str, hosts: Sequence[tuple[str, str]]) -> str:
    if name == "priority":
        return f"coalesce(({sql.priority(name)})::TEXT, priority)"
    # An export holds an image's address, but not its title or caption.
    value = f"regexp_replace(images, '{PART}[^{ITEM}]*', '', 'g')" if name == "images" else name
    return _mapped(value, hosts) if name in ITEMS else value


def _dump(side: ComparedSide, fields: list[str], path: Callable[[], Path], cancel: Cancel) -> str:
    """One side as Parquet files, which the other side's database can read too."""
    values = "".join(f"{_comparable(name, side.hosts)}, '{FIELD}', " for name in fields if name != "lastmod")
    lastmod = "lastmod" if "lastmod" in fields else "''"
    counts = ", ".join(f"{sql.count(name)} AS {name}" for name in ITEMS[:3])
    cells = f"""
        {sql.digest(_mapped("loc", side.hosts))} AS key,
        {sql.digest(f"concat({values}'')")} AS undated_values,
        {sql.digest(f"concat({values}{lastmod})")} AS all_values,
        loc, lastmod, changefreq, priority, {counts}, (news IS NOT NULL)::INTEGER AS news, sitemap"""
    options = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1000"
    paths = []
    for selection in list(side.view.selections(cancel)) or [Selection(f"FROM {stored([])}")]:
        paths.append(bind(path()))
        copy = f"COPY (SELECT {cells} {selection.text}) TO {paths[-1]} ({options})"
        side.view.database.query(copy, cancel, tables=selection.tables)
    files = f"read_parquet([{', '.join(paths)}], hive_partitioning=false)"
    return f"(SELECT *, (file_index::BIGINT << {ROW_BITS}) + file_row_number AS position FROM {files})"


def find_changes(database: Database, sides: Sequence[ComparedSide], fields: list[str], cancel: Cancel) -> str:
    """Gives a relation in `database`."""
    with ExitStack() as cleanup:

        def path() -> Path:
            fresh = database.workspace.new_path("parquet")
            cleanup.callback(fresh.unlink, missing_ok=True)
            return fresh

        def table(select: str) -> str:
            name = database.keep(select, cancel)
            cleanup.callback(database.drop, name)
            return name

        dumps = list(side_by_side(lambda side: _dump(side, fields, path, cancel), sides, cancel))
        both = " UNION ALL ".join(f"SELECT key, all_values AS v, {n} AS side FROM {dumps[n]}" for n in (0, 1))
        keys = table(
            f"SELECT key FROM ({both}) GROUP BY key HAVING min(side) = max(side) OR min(v) <> max(v)"
        )

        def firsts(side: ComparedSide, dump: str) -> str:
            """The first row of each differing address of one side, and whether the other side may hide it."""
            files = database.query(f"SELECT DISTINCT sitemap FROM {dump}", cancel) if side.doubtful else []
            doubts = side.doubtful([name for (name,) in files]) if side.doubtful else ()
            unsure = f"bool_or(sitemap IN (SELECT unnest({texts(doubts)})))"
            differing = f"{dump} SEMI JOIN {keys} USING (key)"
            first = f"SELECT min(position) AS position, {unsure} AS unsure FROM {differing} GROUP BY key"
            rows = table(f"SELECT *, {usual_dates('lastmod')} FROM {dump} JOIN ({first}) USING (position)")
            with database.transaction(cancel) as run:
                read_other_dates(database, run, rows, "true")
            return rows

        changed, *one_sided = _classified(*map(firsts, sides, dumps), fields=fields)
        result = database.keep(changed, cancel)
        for select in one_sided:
            database.query(f"INSERT INTO {result} BY NAME {select}", cancel)
    # What a page's row has, so that the filters and formats of pages work: the latest values.
    latest = (
        f"if(new_sitemap IS NULL, old_{name}, new_{name}) AS {name}"
        for name in ("lastmod", "changefreq", "priority", "instant", "sitemap")
    )
    lacking = (f"NULL::TEXT AS {name}" for name in ITEMS)
    return f"(SELECT *, rowid AS id, {', '.join([*latest, *lacking])} FROM {result})"


def _classified(*tables: str, fields: list[str]) -> list[str]:
    """Queries for the changed rows, which have every column, and for those of each side alone."""

    def select(change: str, sides: tuple[str, ...], rows: str) -> str:
        cells = [
            f"{side}.{name} AS {side}_{name}" for side in sides for name in ("instant", "sitemap", *COMPARED)
        ]
        cells += ["old.loc AS old_loc"] * ("old" in sides) + [f"{sides[-1]}.loc", f"{sides[-1]}.day"]
        # By kind, then in the old side's order, then in the new side's.
        kind = f"list_position({list(get_args(Change))}, change)::BIGINT"
        place = f"({kind} << 56) + ({_SIDES.index(sides[0])}::BIGINT << 55) + {sides[0]}.position"
        return f"SELECT {change} AS change, {place} AS position, {', '.join(cells)} FROM {rows}"

    old, new = (f"{table} {side}" for table, side in zip(tables, _SIDES, strict=True))
    differs = "old.undated_values <> new.undated_values"
    if "lastmod" in fields:
        # A spreadsheet respells dates, so two spellings of one instant are no change.
        differs += (
            " OR old.lastmod IS DISTINCT FROM new.lastmod AND coalesce(old.instant <> new.instant, true)"
        )
    return [
        select("'changed'", _SIDES, f"{old} JOIN {new} USING (key) WHERE {differs}"),
        select("if(unsure, 'unknown', 'absent')", ("old",), f"{old} ANTI JOIN {new} USING (key)"),
        select("if(unsure, 'unknown', 'added')", ("new",), f"{new} ANTI JOIN {old} USING (key)"),
    ]


def _column(side: str, field: str) -> Column:
    name = f"{side}_{field}"
    return {
        "lastmod": Column(name, "date", order=f"{side}_instant", width=205),
        "changefreq": Column(name, width=145),
        "priority": Column(name, "number", number=sql.priority(name), width=90),
        "sitemap": Column(name, "files", width=175),
    }.get(field) or Column(name, "count", width=78)


def change_table(
    database: Database, rows: str, shown: Sequence[str], mapped: bool, basis: Basis, cancel: Cancel
) -> ResultTable:
    """The table, with the old and new values of the fields `shown`."""
    old_loc = Column("old_loc", "address")
    columns = [Column("change", "word", width=205), LOC, *[old_loc] * mapped]
    columns += [_column(side, field) for field in shown for side in _SIDES]
    keys = [LASTMOD, old_loc, *(_column(side, field) for field in (*COMPARED, "sitemap") for side in _SIDES)]
    subsets = {kind: Subset(f"change = '{kind}'", Message(f"store.{kind}")) for kind in get_args(Change)}
    return ResultTable(
        "changes",
        database,
        rows,
        columns,
        basis,
        cancel,
        fields=CHANGE_FIELDS,
        items={"redirects": _REDIRECTS},
        subsets=subsets,
        more_keys=keys,
    )

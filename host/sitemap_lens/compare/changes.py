"""Finds the rows that differ. Digests sift out the many that do not, so only the rest is joined."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ..base.cancel import Cancel, side_by_side
from ..base.results import Side
from ..base.terms import Change
from ..loading.report import side_of
from ..loading.session import Session
from ..store import sql
from ..store.database import Database
from ..store.parts import ROW_BITS, Part, read_other_dates, usual_dates
from ..store.query import COMPARED, Query
from ..store.sql import bind, texts
from ..store.view import View
from .doubt import Coverage, doubtful
from .hosts import HostMap

_SIDES = ("old", "new")
_ITEMS = ("images", "alternates", "videos", "news")


@dataclass
class Comparison:
    database: Database
    table: str
    part: Part
    columns: list[str]
    counts: dict[Change, int]
    old: Side
    new: Side
    compared: list[str]  # the fields that both sides have a place for
    hosts: dict[str, str]


def _carried(session: Session) -> set[str]:
    return {
        name for file in session.files() if file.parsed and file.parsed.rows for name in file.parsed.carries
    }


def _comparable(name: str, hosts: HostMap) -> str:
    if name == "priority":
        return f"coalesce(({sql.PRIORITY})::TEXT, priority)"
    # An export holds an image's address, but not its title or caption.
    value = r"regexp_replace(images, '\x1d[^\x1e]*', '', 'g')" if name == "images" else name
    return hosts.sql(value) if name in _ITEMS else value


def _dump(view: View, fields: list[str], hosts: HostMap, path: Callable[[], Path], cancel: Cancel) -> str:
    """One side as Parquet files, which the other side's database can read too."""
    values = "".join(f"{_comparable(name, hosts)}, chr(31), " for name in fields if name != "lastmod")
    lastmod = "lastmod" if "lastmod" in fields else "''"
    counts = ", ".join(f"{sql.count(name)} AS {name}" for name in _ITEMS[:3])
    cells = f"""
        {sql.digest(hosts.sql("loc"))} AS key, {sql.digest(f"concat({values}'')")} AS undated_values,
        {sql.digest(f"concat({values}{lastmod})")} AS all_values,
        loc, lastmod, changefreq, priority, {counts}, (news IS NOT NULL)::INTEGER AS news, sitemap"""
    paths = []
    for selection, tables in view.selections(cancel):
        paths.append(bind(path()))
        options = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1000"
        view.database.query(
            f"COPY (SELECT {cells} {selection}) TO {paths[-1]} ({options})", cancel, tables=tables
        )
    if not paths:
        paths.append(bind(path()))
        nothing = f"SELECT {cells} FROM (SELECT *, '' AS sitemap FROM db.rows) LIMIT 0"
        view.database.query(f"COPY ({nothing}) TO {paths[0]} (FORMAT parquet)", cancel)
    files = f"read_parquet([{', '.join(paths)}], hive_partitioning=false)"
    return f"(SELECT *, (file_index::BIGINT << {ROW_BITS}) + file_row_number AS position FROM {files})"


def compare(
    old: Session, new: Session, database: Database, hosts: HostMap, cancel: Cancel, *, strict: bool = False
) -> Comparison:
    """The result is a table in `database`."""
    views = old.view(Query()), new.view(Query())
    present = [name for name in COMPARED if name not in _ITEMS or any(name in v.features for v in views)]
    carried = _carried(old) & _carried(new)
    fields = [name for name in present if name in carried]
    maps = hosts, HostMap({})
    coverages = [Coverage.of(session, each.apply) for session, each in zip((old, new), maps, strict=True)]
    with ExitStack() as cleanup:

        def path() -> Path:
            fresh = database.workspace.new_path("parquet")
            cleanup.callback(fresh.unlink, missing_ok=True)
            return fresh

        def table(select: str) -> str:
            name = database.new_table()
            database.query(f"CREATE TABLE {name} AS {select}", cancel)
            cleanup.callback(database.drop, name)
            return name

        dumps = list(side_by_side(lambda n: _dump(views[n], fields, maps[n], path, cancel), (0, 1), cancel))
        both = " UNION ALL ".join(f"SELECT key, all_values AS v, {n} AS side FROM {dumps[n]}" for n in (0, 1))
        keys = table(
            f"SELECT key FROM ({both}) GROUP BY key HAVING min(side) = max(side) OR min(v) <> max(v)"
        )

        def firsts(n: int) -> str:
            """The first row of each differing address of one side, and whether the other side may hide it."""
            own, other = coverages[n], coverages[1 - n]
            names = database.query(f"SELECT DISTINCT sitemap FROM {dumps[n]}", cancel) if other.unread else []
            mapped = {name: maps[n].apply(name) for (name,) in names}
            doubts = doubtful(mapped.values(), own, other, strict)
            unsure = f"sitemap IN (SELECT unnest({texts(name for name in mapped if mapped[name] in doubts)}))"
            differing = f"{dumps[n]} SEMI JOIN {keys} USING (key)"
            first = (
                f"SELECT min(position) AS position, bool_or({unsure}) AS unsure FROM {differing} GROUP BY key"
            )
            rows = table(
                f"SELECT *, {usual_dates('lastmod')} FROM {dumps[n]} JOIN ({first}) USING (position)"
            )
            with database.transaction(cancel) as run:
                read_other_dates(database, run, rows, "true")
            return rows

        result = database.new_table()
        changed, *one_sided = _classified(firsts(0), firsts(1), fields=fields)
        database.query(f"CREATE TABLE {result} AS {changed}", cancel)
        for select in one_sided:
            database.query(f"INSERT INTO {result} BY NAME {select}", cancel)
    found: dict[Change, int] = dict(
        database.query(f"SELECT change, count(*) FROM {result} GROUP BY change", cancel)
    )
    part = Part("", sum(found.values()), (), None, 0)
    shown = [*present, *(["sitemap"] if any("sitemap" in view.columns for view in views) else [])]
    columns = ["change", "loc", *(["old_loc"] if hosts.hosts else [])]
    columns += [f"{side}_{name}" for name in shown for side in _SIDES]
    counts = {change: found.get(change, 0) for change in get_args(Change)}
    sides = side_of(old), side_of(new)
    return Comparison(database, result, part, columns, counts, *sides, fields, hosts.hosts)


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

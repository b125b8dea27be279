"""Finds the rows that differ. Digests sift out the many that do not, so only the rest is joined."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ..cancel import Cancel, side_by_side
from ..loading.report import side_of
from ..loading.session import Session
from ..model import Change
from ..results import Side
from ..store import sql
from ..store.database import Database
from ..store.parts import ROW_BITS, Part, read_other_dates, usual_dates
from ..store.query import COMPARED, Query
from ..store.sql import literal, texts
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
    strict: bool

    @property
    def complete(self) -> bool:
        return self.old.complete and self.new.complete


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
    values = (f"{_comparable(name, hosts)}, chr(31)" for name in fields if name != "lastmod")
    counts = ", ".join(f"{sql.count(name)} AS {name}" for name in _ITEMS[:3])
    cells = f"""
        md5_number({hosts.sql("loc")})::UUID AS key,
        md5_number_lower(concat({", ".join(values) or "''"})) AS digest,
        loc, lastmod, changefreq, priority, {counts}, (news IS NOT NULL)::INTEGER AS news, sitemap"""
    paths = []
    for selection, tables in view.selections(cancel):
        paths.append(literal(path()))
        options = "FORMAT parquet, COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 1000"
        view.database.query(
            f"COPY (SELECT {cells} {selection}) TO {paths[-1]} ({options})", cancel, tables=tables
        )
    if not paths:
        paths.append(literal(path()))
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
    fields = [name for name in present if name in _carried(old) & _carried(new)]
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
        value = "xor(digest, md5_number_lower(coalesce(lastmod, '')))" if "lastmod" in fields else "digest"
        both = " UNION ALL ".join(
            f"SELECT key, {value} AS v, {n} AS side FROM {d}" for n, d in enumerate(dumps)
        )
        keys = table(
            f"SELECT key FROM ({both}) GROUP BY key HAVING min(side) = max(side) OR min(v) <> max(v)"
        )
        firsts = []
        for dump, each, own, other in zip(dumps, maps, coverages, reversed(coverages), strict=True):
            rows = table(f"SELECT *, {usual_dates('lastmod')} FROM {dump} SEMI JOIN {keys} USING (key)")
            with database.cursor(cancel) as cursor:
                read_other_dates(database, cursor, rows, "true")
            names = database.query(f"SELECT DISTINCT sitemap FROM {dump}", cancel) if other.unread else []
            mapped = {name: each.apply(name) for (name,) in names}
            doubts = doubtful(mapped.values(), own, other, strict)
            unsure = f"sitemap IN (SELECT unnest({texts(name for name in mapped if mapped[name] in doubts)}))"
            grouped = (
                f"SELECT min(position) AS position, bool_or({unsure}) AS unsure FROM {rows} GROUP BY key"
            )
            firsts.append(f"(SELECT * FROM {rows} JOIN ({grouped}) USING (position))")
        part, result = Part("", 0, (), None, 0), database.new_table()
        database.query(f"CREATE TABLE {result} AS {_classified(firsts, fields, part.number)}", cancel)
    found = dict(database.query(f"SELECT change, count(*) FROM {result} GROUP BY change", cancel))
    part.rows = sum(found.values())
    shown = [*present, *(["sitemap"] if any("sitemap" in view.columns for view in views) else [])]
    columns = ["change", "loc", *(["old_loc"] if hosts.hosts else [])]
    columns += [f"{side}_{name}" for name in shown for side in _SIDES]
    counts = {change: found.get(change, 0) for change in get_args(Change)}
    sides = side_of(old), side_of(new)
    return Comparison(database, result, part, columns, counts, *sides, fields, hosts.hosts, strict)


def _classified(firsts: list[str], fields: list[str], part: int) -> str:
    # A spreadsheet respells dates, so two spellings of one instant are no change.
    redated = "old.lastmod IS DISTINCT FROM new.lastmod AND coalesce(old.instant <> new.instant, true)"
    differs = "old.digest <> new.digest" + (f" OR ({redated})" if "lastmod" in fields else "")
    change = f"""CASE
        WHEN old.key IS NULL THEN CASE WHEN new.unsure THEN 'unknown' ELSE 'added' END
        WHEN new.key IS NULL THEN CASE WHEN old.unsure THEN 'unknown' ELSE 'absent' END
        WHEN {differs} THEN 'changed'
    END"""
    pairs = [f"{s}.{n} AS {s}_{n}" for n in ("loc", "instant", "sitemap", *COMPARED) for s in _SIDES]
    latest = [
        f"CASE WHEN new.key IS NULL THEN old.{name} ELSE new.{name} END AS {name}"
        for name in ("loc", "lastmod", "changefreq", "priority", "day", "instant", "sitemap")
    ]
    kind = f"list_position({list(get_args(Change))}, change)::BIGINT"
    place = f"({kind} << 56) + coalesce(old.position, (1::BIGINT << 55) + new.position)"
    return f"""
        SELECT *, {part} AS part, ({part}::BIGINT << {ROW_BITS}) + row_number() OVER () AS id
        FROM (
            SELECT {change} AS change, {place} AS position, {", ".join(pairs + latest)}
            FROM {firsts[0]} old FULL JOIN {firsts[1]} new ON old.key = new.key
        ) WHERE change IS NOT NULL"""

"""Runs the rules over a session, and keeps the findings in a table."""

from collections.abc import Collection

from ..base.cancel import Cancel
from ..base.errors import UsageError
from ..base.messages import excerpt
from ..loading.files import File
from ..loading.session import Session
from ..net.address import parse_address
from ..store.parts import ROW_BITS, ROW_MASK, Part, ingest
from ..store.sql import bind
from . import addresses, fields, files, hreflang, media, robots
from .findings import Findings
from .rule import Context, Robots, Rule

RULES = {
    rule.id: rule
    for family in (files, addresses, fields, robots, media, hreflang)
    for rule in vars(family).values()
    if isinstance(rule, Rule)
}
_BATCH = 100_000
_FACTS = {
    "part": "INTEGER",
    "rank": "BIGINT",
    "sitemap": "TEXT",
    "is_page": "BOOLEAN",
    "is_feed": "BOOLEAN",
    "fetched_at": "TIMESTAMP",
    "folder": "TEXT",
}
_FOUND = {
    "rank": "BIGINT",
    "id": "BIGINT",
    "place": "TEXT",
    "loc": "TEXT",
    "message": "TEXT",
    "line": "BIGINT",
}


def chosen_rules(ignore: Collection[str]) -> list[Rule]:
    if unknown := sorted(set(ignore) - set(RULES)):
        raise UsageError(f"There is no rule {excerpt(unknown[0])}. The rules are {', '.join(RULES)}.")
    return [rule for rule in RULES.values() if rule.id not in ignore]


def audit(session: Session, cancel: Cancel, ignore: Collection[str] = ()) -> Findings:
    rules, database = chosen_rules(ignore), session.database
    found = robots.read_robots(session, cancel)
    site_robots = found if isinstance(found, Robots) else None
    listed = [file for file in session.files() if not file.same_as]
    if site_robots and site_robots.file not in listed:
        listed.append(site_robots.file)
    parts = [(rank, f, p) for rank, f in enumerate(listed) for p in (f.pages, f.listing) if p and p.rows]
    parts = [(rank, file, part) for rank, file, part in parts if file.kind != "robots"]
    ingest(database, [part for _, _, part in parts], cancel)

    context = Context(database, cancel, listed, "", "", session.fetcher.site.owns, site_robots, {})
    table = database.new_table()
    try:
        with database.values(_FACTS, (_facts(*part) for part in parts)) as rows:
            facts = context.table("facts", f"SELECT * FROM {rows}")
        position = f"(rank << {ROW_BITS}) + (id & {ROW_MASK}) AS position"
        context.entries = f"(SELECT *, {position} FROM db.rows JOIN {facts} USING (part))"
        context.pages = f"(SELECT * FROM {context.entries} WHERE is_page)"
        columns = ", ".join(f"{name} {kind}" for name, kind in _FOUND.items())
        database.query(f"CREATE TABLE {table} (rule TEXT, {columns})", cancel)
        for rule in rules:
            _run(rule, context, table)
    finally:
        for name in context.tables.values():
            database.drop(name)
    return Findings(session, table, listed, rules, None if site_robots else str(found))


def _facts(rank: int, file: File, part: Part) -> tuple[object, ...]:
    address = parse_address(file.final_url or "")
    folder = address.url.partition("?")[0].rpartition("/")[0] + "/" if address else None
    fetched_at = file.fetched_at.replace(tzinfo=None) if file.fetched_at else None
    return part.number, rank, file.url, part is file.pages, file.kind == "feed", fetched_at, folder


def _run(rule: Rule, context: Context, table: str) -> None:
    database, cancel = context.database, context.cancel
    ranks = {file: rank for rank, file in enumerate(context.files)}
    pending: list[tuple[object, ...]] = []

    def insert(select: str) -> None:
        database.query(
            f"INSERT INTO {table} BY NAME SELECT {bind(rule.id)} AS rule, * FROM ({select})", cancel
        )

    def flush() -> None:
        with database.values(_FOUND, pending) as found:
            locs = (
                f"(SELECT id, loc AS own FROM db.rows WHERE id IN (SELECT id FROM {found} WHERE loc IS NULL))"
            )
            insert(
                "SELECT * EXCLUDE (own) REPLACE (coalesce(loc, own) AS loc) "
                f"FROM {found} LEFT JOIN {locs} USING (id)"
            )
        pending.clear()

    for result in rule.find(context):
        if isinstance(result, str):
            insert(result)
            continue
        pending.append(
            (ranks[result.file], result.row, result.place, result.loc, result.message, result.line)
        )
        if len(pending) == _BATCH:
            flush()
    if pending:
        flush()

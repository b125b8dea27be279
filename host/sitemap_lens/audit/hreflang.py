"""Rules about alternates in other languages."""

import re
from collections.abc import Iterator

from ..base.messages import excerpt
from ..store import sql
from .rule import Context, quoted, rule, select

_CODE = re.compile(r"([a-z]{2})(?:-([a-z]{4}))?(?:-([a-z]{2}))?", re.I | re.A)
_PLACE = "'link ' || number"


def code_fault(code: str) -> str | None:
    import pycountry

    if code.lower() == "x-default":
        return None
    parts = _CODE.fullmatch(code)
    if not parts:
        hint = " Use a hyphen, not an underscore." if "_" in code else ""
        return f"{excerpt(code)} is not a language code with an optional script and region.{hint}"
    language, script, region = parts.groups()
    if not pycountry.languages.get(alpha_2=language):
        return f"In {excerpt(code)}, “{language}” is not an ISO 639-1 language."
    if script and not pycountry.scripts.get(alpha_4=script):
        return f"In {excerpt(code)}, “{script}” is not an ISO 15924 script."
    if region and not pycountry.countries.get(alpha_2=region):
        hint = " The United Kingdom is GB." if region.upper() == "UK" else ""
        return f"In {excerpt(code)}, “{region}” is not an ISO 3166-1 region.{hint}"
    return None


def _key(address: str) -> str:
    """A host with and without its root's slash is one address."""
    bare = f"regexp_full_match({address}, 'https?://[^/]+')"
    return sql.digest(f"CASE WHEN {bare} THEN {address} || '/' ELSE {address} END")


def _links(context: Context) -> str:
    """Every alternate, with hashes in place of the addresses: there are several for each page."""
    links = f"""(
        SELECT id, {_key("loc")} AS page, unnest({sql.items("alternates")}) AS link,
            unnest(range({sql.count("alternates")})) AS number
        FROM {context.pages} WHERE alternates IS NOT NULL
    )"""
    absolute = "regexp_matches(link[2], '(?i)^https?://[^/]')"
    cells = f"id, number, page, link[1] AS code, {_key('link[2]')} AS target, {absolute} AS is_absolute"
    return context.table("links", f"SELECT {cells} FROM {links}")


def _with_pages(context: Context, links: str) -> str:
    href = f"{sql.items('alternates')}[number + 1][2]"
    return f"(SELECT *, {href} AS href FROM {context.pages} JOIN ({links}) USING (id))"


@rule(
    "hreflang-code",
    "error",
    "G",
    "An invalid hreflang code, or a relative href",
    "Write a code like en, en-GB, zh-Hant-TW or x-default, and a full address in href.",
)
def hreflang_code(context: Context) -> Iterator[str]:
    if not context.having("alternates"):
        return
    links = _links(context)
    codes = context.database.query(f"SELECT DISTINCT code FROM {links}", context.cancel)
    faults = ((code, fault) for (code,) in codes if (fault := code_fault(code)))
    with context.database.values({"code": "TEXT", "fault": "TEXT"}, faults) as invalid:
        judged = f"{links} LEFT JOIN {invalid} USING (code)"
        faulty = f"SELECT * FROM {judged} WHERE fault IS NOT NULL OR NOT is_absolute"
        message = f"coalesce(fault, 'The href ' || {quoted('href')} || ' is not a full address.')"
        yield select(_with_pages(context, faulty), "true", message, _PLACE)


@rule(
    "hreflang-self",
    "warning",
    "G",
    "A page with alternates does not list itself",
    "Add an alternate whose href is the page's own address.",
)
def hreflang_self(context: Context) -> Iterator[str]:
    if context.having("alternates"):
        lacking = f"SELECT id FROM {_links(context)} GROUP BY id HAVING NOT bool_or(target = page)"
        yield select(context.pages, f"id IN ({lacking})", "'None of its alternates is the page itself.'")


@rule(
    "hreflang-conflict",
    "warning",
    "H",
    "One code names two addresses",
    "Give each code one address for a page.",
)
def hreflang_conflict(context: Context) -> Iterator[str]:
    if context.having("alternates"):
        twice = f"""
            SELECT id, lower(code) AS code, max(number) AS number FROM {_links(context)}
            GROUP BY id, lower(code) HAVING min(target) <> max(target)"""
        message = f"{quoted('code')} || ' names ' || {quoted('href')} || ' and another address.'"
        yield select(_with_pages(context, twice), "true", message, _PLACE)


@rule(
    "hreflang-return",
    "warning",
    "G",
    "An alternate does not link back",
    "List this page among the alternates of the other one, unless that link is in its HTML.",
)
def hreflang_return(context: Context) -> Iterator[str]:
    if not context.having("alternates"):
        return
    links = _links(context)
    # Where no page of a language was read, its sitemap is elsewhere, and silence proves nothing.
    one_way = f"""
        SELECT id, min(number) AS number FROM (
            SELECT * FROM {links} forth ANTI JOIN {links} back
                ON back.page = forth.target AND back.target = forth.page
            WHERE forth.is_absolute
        )
        WHERE target IN (SELECT {_key("loc")} FROM {context.pages})
            OR lower(code) IN (SELECT lower(code) FROM {links} WHERE target = page)
        GROUP BY id, target"""
    message = f"'A link back from ' || {quoted('href')} || ' is not in the files read.'"
    yield select(_with_pages(context, one_way), "true", message, _PLACE)

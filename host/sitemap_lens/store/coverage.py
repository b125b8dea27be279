"""Joins a sitemap's pages with lists of addresses, into one row for each address.

Addresses are grouped by the digest of a key, which is the same for spellings of one address. That narrow
table of keys and row numbers is all that the grouping holds; the cells are fetched for it afterwards. A
looser key then finds, for the addresses that the sitemap lacks, one that is nearly the same.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from ..base.cancel import Cancel
from . import sql
from .columns import LOC, Column
from .lists import INDEXABLE, NOT_INDEXABLE, Meaning, StoredList
from .sql import bind
from .view import View

_IN_SITEMAP, _LACKING = "page IS NOT NULL", "page IS NULL"
_PAGE_CELLS = "lastmod, changefreq, priority, images, alternates, videos, news, day, instant, sitemap"
_TRACKING = r"(?:utm_\w*|[gd]clid|[gw]braid|gad_\w+|fbclid|msclkid|yclid|ysclid|srsltid|mc_[ce]id|_g[al])"


@dataclass(frozen=True)
class Site:
    origin: str  # on which a bare path lies; empty if the sitemap has no full address
    hosts: Mapping[str, str]  # the Unicode spelling of each host that also has one in Punycode


def _absolute(origin: str) -> str:
    scheme = bind(origin.partition("//")[0] or "https:")
    return f"""CASE
        WHEN starts_with(loc, '//') THEN {scheme} || loc
        WHEN starts_with(loc, '/') THEN {bind(origin)} || loc
        WHEN starts_with(loc, 'https://') OR regexp_matches(loc, '(?i)^https?://') THEN loc
        ELSE {scheme} || '//' || loc END"""


def _key(loc: str, site: Site) -> str:
    """Percent-escapes are decoded, except those of signs that would then mean something else."""
    upper = f"""array_to_string(list_transform(
        string_split({loc}, '%'), lambda part, n: if(n = 1, part, upper(part[:2]) || part[3:])), '%')"""
    kept = f"regexp_replace({upper}, '%(2[356BF]|3[BDF])', '%25\\1', 'g')"
    key = f"""CASE
        WHEN contains({loc}, '%') THEN coalesce(try(url_decode({kept})), {upper})
        WHEN {loc} LIKE '%//%/%' THEN {loc}
        WHEN regexp_full_match({loc}, '[a-z]+://[^/?#]+') THEN {loc} || '/'
        ELSE {loc} END"""
    for punycode, unicode in site.hosts.items():
        key = f"replace({key}, {bind('//' + punycode)}, {bind('//' + unicode)})"
    return key


def _loose_key(site: Site) -> str:
    """Without scheme, www, case, final slash, tracking parameters and fragment."""
    caseless = f"lower(nfc_normalize({_key('loc', site)}))"
    plain = f"split_part(regexp_replace({caseless}, '^https?://(www\\.)?', ''), '#', 1)"
    untracked = f"regexp_replace({plain}, '[?&]{_TRACKING}=[^&]*', '', 'g')"
    # The first parameter that is left may have lost its question mark.
    queried = f"regexp_replace({untracked}, '/*[?&]', '?')"
    # Marking the end is several times quicker than rtrim.
    return f"replace(if(contains(loc, '?'), {queried}, {plain}) || '#', '/#', '#')"


def _cell(number: int, place: int) -> str:
    """A list's cell in the joined rows."""
    return f"list{number}_{place}"


def _is_listed(number: int) -> str:
    return f"(row{number} IS NOT NULL)"


def join(pages: View, lists: Sequence[StoredList], site: Site, cancel: Cancel) -> tuple[str, list[int]]:
    """The rows, and for each list how many of its rows repeat an earlier address."""
    database, shown, numbers = pages.database, pages.shown(cancel), range(len(lists))
    absolute = [
        f"(SELECT * REPLACE ({_absolute(site.origin)} AS loc), rowid AS n FROM {each.table})"
        for each in lists
    ]
    key = sql.digest(_key("loc", site))
    keyed = [f"SELECT {key} AS key, -1 AS list, position AS n FROM {shown}"]
    keyed += (f"SELECT {key}, {number}, n FROM {absolute[number]}" for number in numbers)
    firsts = "".join(f", min(if(list = {number}, n, NULL)) AS row{number}" for number in numbers)
    with ExitStack() as cleanup:

        def table(select: str) -> str:
            name = database.keep(select, cancel)
            cleanup.callback(database.drop, name)
            return name

        every = " UNION ALL ".join(keyed)
        keys = table(f"SELECT min(if(list = -1, n, NULL)) AS page{firsts} FROM ({every}) GROUP BY key")
        cells = "".join(
            f", l{n}.c{place} AS {_cell(n, place)}" for n in numbers for place in lists[n].headings
        )
        joins = " ".join(f"LEFT JOIN {absolute[n]} l{n} ON l{n}.n = row{n}" for n in numbers)
        # After the sitemap's rows come the rest, list by list.
        later = ", ".join(f"(1::BIGINT << 62) + ({n}::BIGINT << 40) + row{n}" for n in numbers)
        rows = database.keep(
            f"""SELECT k.*, page AS position, p.loc, NULL::TEXT AS near, {_PAGE_CELLS}{cells}
            FROM {keys} k JOIN {shown} p ON p.position = page {joins}""",
            cancel,
        )
        lacking = table(
            f"""SELECT k.*, coalesce({later}) AS position,
                coalesce({", ".join(f"l{n}.loc" for n in numbers)}) AS loc{cells}
            FROM (FROM {keys} WHERE page IS NULL) k {joins}"""
        )
        if database.query(f"FROM {lacking} LIMIT 1", cancel):
            loose = f"(SELECT *, {_loose_key(site)} AS loose FROM {lacking})"
            nearest = table(
                f"""SELECT loose, arg_min(loc, position) AS near
                FROM (SELECT loc, position, {_loose_key(site)} AS loose FROM {shown})
                SEMI JOIN {loose} USING (loose) GROUP BY loose"""
            )
            near = f"SELECT * EXCLUDE (loose) FROM {loose} LEFT JOIN {nearest} USING (loose)"
            database.query(f"INSERT INTO {rows} BY NAME {near}", cancel)
        distinct = database.query(
            f"SELECT {', '.join(f'count(row{n})' for n in numbers)} FROM {keys}", cancel
        )
    return rows, [each.rows - count for each, count in zip(lists, distinct[0], strict=True)]


def kinds(lists: int, whole: bool) -> dict[str, str]:
    """The condition for each value of the column `coverage`. `whole` says that the sitemap has no gap."""
    listed = " OR ".join(map(_is_listed, range(lists)))
    return {
        "both": f"{_IN_SITEMAP} AND ({listed})",
        "sitemap-only": f"NOT ({listed})",
        "list-only": _LACKING if whole else "false",
        "unknown": "false" if whole else _LACKING,
    }


def further_subsets(lists: Sequence[tuple[StoredList, Meaning]]) -> dict[str, str]:
    """The conditions of those that some list's own columns can tell."""
    told = [dict(_told(number, *each)) for number, each in enumerate(lists)]
    subsets = {"near": "near IS NOT NULL"}
    for name in ("missing-traffic", "missing-indexable", "not-indexable", "not-crawled"):
        if conditions := [f"({each[name]})" for each in told if name in each]:
            subsets[name] = (" AND " if name == "not-crawled" else " OR ").join(conditions)
    return subsets


def _told(number: int, stored: StoredList, meaning: Meaning) -> Iterator[tuple[str, str]]:
    def matches(place: int, pattern: str) -> str:
        return f"regexp_full_match({_cell(number, place)}, {bind(f'(?i){pattern}')})"

    if (traffic := meaning.traffic) is not None and traffic in stored.numbers:
        yield "missing-traffic", f"{_LACKING} AND {stored.numbers[traffic].value(_cell(number, traffic))} > 0"
    if (indexability := meaning.indexability) is not None and indexability in stored.headings:
        # A crawler calls images and scripts indexable too.
        is_page = "true" if meaning.content_type is None else matches(meaning.content_type, ".*html.*")
        yield "missing-indexable", f"{_LACKING} AND {matches(indexability, INDEXABLE)} AND {is_page}"
        yield "not-indexable", f"{_IN_SITEMAP} AND {matches(indexability, NOT_INDEXABLE)}"
    if meaning.is_crawl:
        yield "not-crawled", f"{_IN_SITEMAP} AND NOT {_is_listed(number)}"


def classified(rows: str, kinds: Mapping[str, str]) -> str:
    cases = " ".join(f"WHEN {condition} THEN '{kind}'" for kind, condition in kinds.items())
    return f"(SELECT *, rowid AS id, CASE {cases} END AS coverage FROM {rows})"


def sitemap_columns(pages: View) -> list[Column]:
    # An address that the sitemap lacks has no count of images, not a count of none.
    fields = (
        replace(each, text=f"if({_IN_SITEMAP}, {each.text}, NULL)")
        if each.kind == "count" and each.text
        else each
        for each in pages.table.columns
        if each is not LOC
    )
    return [
        LOC,
        Column("coverage", "word", width=130, beside_address=True),
        Column("near", "address", width=150),
        *fields,
    ]


def list_column(number: int, stored: StoredList, place: int | None, name: str) -> Column:
    """With no place, whether the list has the address."""
    if place is None:
        return Column(name, "flag", _is_listed(number))
    return stored.column(place, name, _cell(number, place))

"""Rules about the addresses themselves."""

from collections.abc import Iterator

from ..loading.files import File
from ..net.address import parse_address
from ..store import sql
from ..store.sql import bind
from .rule import Context, quoted, rule, select

_SCHEME = "regexp_matches(loc, '^[A-Za-z][A-Za-z0-9+-]*:(\\D|$)')"
_FORBIDDEN = bind(r'[\s"<>\\^`{|}\p{Z}\p{Cc}\x{200B}\x{FEFF}“”]')
_AUTHORITY = bind(
    r"(?i)^https?://([^/?#@]*@)?(\[[0-9a-f:.]+\]|[^/?#:@\[\].,;!*()&=+$']+(\.[^/?#:@\[\].,;!*()&=+$']+)*\.?)"
    r"(:\d{0,5})?([/?#]|$)"
)
_SESSION = r"(?i)[?&;]((?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|phpsessid|jsessionid|sid|sess(?:ion)?_?id))="
# What most addresses look like. One pass sets these aside, so that each rule reads only the rest.
_PLAIN = r"https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?(/([A-Za-z0-9/._~,+=-]|%[0-9A-Fa-f]{2})*)?"
_MAX_NAMED_FILES = 200


def _unusual(context: Context) -> str:
    where = f"NOT regexp_full_match(loc, '{_PLAIN}') OR strlen(loc) > 2048"
    return context.table("unusual", f"SELECT rank, id, loc, is_page FROM {context.entries} WHERE {where}")


@rule(
    "relative-url",
    "error",
    "P",
    "Not an absolute address",
    "Write the full address, starting with https:// and the host.",
)
def relative_url(context: Context) -> Iterator[str]:
    yield select(_unusual(context), f"NOT {_SCHEME}", "'The address has no scheme.'")


@rule(
    "invalid-url",
    "error",
    "P",
    "Not a valid address",
    "Use an http or https address of at most 2,048 characters; percent-encode spaces, quotes and the like.",
)
def invalid_url(context: Context) -> Iterator[str]:
    character = f"regexp_extract(loc, {_FORBIDDEN})"
    fault = f"""CASE
        WHEN length(loc) > 2048 THEN 'The address has ' || format('{{:,}}', length(loc)) || ' characters.'
        WHEN {character} = ' ' THEN 'The address holds a space.'
        WHEN {character} <> '' THEN format('The address holds the character U+{{:04X}}', unicode({character}))
            || CASE WHEN regexp_matches({character}, '[!-~“”]') THEN ' (' || {character} || ').' ELSE '.' END
        WHEN regexp_matches(loc, '%([^0-9A-Fa-f]|.[^0-9A-Fa-f]|.?$)')
            THEN 'A “%” is not followed by two hex digits.'
        WHEN NOT {_SCHEME} THEN NULL
        WHEN NOT regexp_matches(loc, '(?i)^https?:') THEN 'The scheme is not http or https.'
        WHEN NOT regexp_matches(loc, {_AUTHORITY}) THEN 'The address has no valid host.'
    END"""
    yield select(f"(SELECT *, {fault} AS fault FROM {_unusual(context)})", "fault IS NOT NULL", "fault")


def _elsewhere(context: Context) -> str:
    """The pages that do not simply start with their sitemap's own folder."""
    outside = f"SELECT rank, id, loc, folder, {sql.ORIGIN} AS origin FROM {context.pages}"
    return context.table("elsewhere", f"{outside} WHERE folder IS NULL OR NOT starts_with(loc, folder)")


def _cross_submitted(context: Context) -> set[File]:
    """The files that robots.txt names, directly or through an index."""
    named = context.robots.sitemaps if context.robots else frozenset()
    found = [file for file in context.files if (at := parse_address(file.url)) and at.url in named]
    seen = set(found)
    for file in found:
        fresh = set(file.children) - seen
        seen |= fresh
        found += fresh
    return seen


def _origins(context: Context) -> Iterator[tuple[int, str, str, bool]]:
    """Each file's spellings of an origin, the origin it should have, and whether they agree."""
    vouched = _cross_submitted(context)
    commonest: dict[int, str] = {}
    counted = f"SELECT rank, origin FROM {_elsewhere(context)} GROUP BY ALL ORDER BY count(*) DESC, min(id)"
    for rank, written in context.database.query(counted, context.cancel):
        if address := parse_address(written):
            file = context.files[rank]
            own = parse_address(file.final_url or "")
            expected = own.origin if own else commonest.setdefault(rank, address.origin)
            listed_as = parse_address(file.url) if own else None
            fine = address.origin in (expected, listed_as and listed_as.origin)
            if context.robots and own and file in vouched:
                fine = fine or address.origin == context.robots.address.origin
            yield rank, written, expected, fine


def _with_origins(context: Context) -> str:
    if "origins" not in context.tables:
        columns = {"rank": "INTEGER", "origin": "TEXT", "expected": "TEXT", "fine": "BOOLEAN"}
        with context.database.values(columns, _origins(context)) as origins:
            context.table("origins", f"SELECT * FROM {origins}")
    return f"{_elsewhere(context)} JOIN {context.tables['origins']} USING (rank, origin)"


@rule(
    "unexpected-host",
    "warning",
    "P",
    "Scheme, host or port differs from the sitemap's",
    "List only addresses of the sitemap's own scheme and host, unless it is cross-submitted.",
)
def unexpected_host(context: Context) -> Iterator[str]:
    yield select(_with_origins(context), "NOT fine", "'It is on ' || origin || ', not ' || expected || '.'")


@rule(
    "outside-folder",
    "note",
    "PG",
    "Outside the sitemap's folder",
    "Move the sitemap to the site's root, or submit it in Search Console, which lifts this limit.",
)
def outside_folder(context: Context) -> Iterator[str]:
    path, folder = "substr(loc, length(origin) + 1)", "substr(folder, length(expected) + 1)"
    decoded = "coalesce(try(url_decode({0})), {0})".format
    where = f"fine AND {folder} <> '/' AND NOT starts_with({decoded(path)} || '/', {decoded(folder)})"
    yield select(_with_origins(context), where, "'It is not under ' || folder || '.'")


def _alike(context: Context) -> str:
    """The pages whose address, give or take scheme, www, case and final slash, stands more than once."""
    start = "CASE WHEN starts_with(low, 'https://') THEN 9 WHEN starts_with(low, 'http://') THEN 8 ELSE 1 END"
    rest = f"substr(low, {start})"
    bare = "CASE WHEN starts_with(rest, 'www.') THEN substr(rest, 5) ELSE rest END"
    key = "CASE WHEN ends_with(bare, '/') THEN bare ELSE bare || '/' END"
    keyed = (
        f"(SELECT *, lower(loc) AS low, {rest} AS rest, {bare} AS bare, {key} AS key FROM {context.pages})"
    )
    hashes = context.table("hashes", f"SELECT id, hash(key) AS hash FROM {keyed}")
    twice = (
        f"SELECT id FROM {hashes} WHERE hash IN (SELECT hash FROM {hashes} GROUP BY hash HAVING count(*) > 1)"
    )
    return context.table(
        "alike", f"SELECT rank, id, position, loc, sitemap, key FROM {keyed} WHERE id IN ({twice})"
    )


@rule("duplicate-url", "warning", "H", "The same address twice", "List each address once.")
def duplicate_url(context: Context) -> Iterator[str]:
    alike = _alike(context)
    files = f"""
        SELECT loc, sum(times) AS times, min(first) AS first, count(*) AS files,
            string_agg(sitemap, ', ' ORDER BY first) FILTER (number <= {_MAX_NAMED_FILES}) AS names
        FROM (
            SELECT loc, sitemap, count(*) AS times, min(position) AS first,
                row_number() OVER (PARTITION BY loc ORDER BY min(position)) AS number
            FROM {alike} GROUP BY loc, sitemap
        ) GROUP BY loc"""
    more = f"CASE WHEN files > {_MAX_NAMED_FILES} THEN ' and ' || files - {_MAX_NAMED_FILES} || ' more' END"
    message = f"concat('It is listed ', format('{{:,}}', times), ' times, in ', names, {more}, '.')"
    yield select(f"{alike} JOIN ({files}) USING (loc)", "position > first", message)


@rule(
    "near-duplicate-url",
    "note",
    "H",
    "Differs from another only in scheme, www, case or a final slash",
    "If both are one page, list only its canonical address.",
)
def near_duplicate_url(context: Context) -> Iterator[str]:
    alike = _alike(context)
    firsts = f"(SELECT key, arg_min(loc, position) AS first FROM {alike} GROUP BY key)"
    yield select(
        f"{alike} JOIN {firsts} USING (key)", "loc <> first", f"'It is like ' || {quoted('first')} || '.'"
    )


@rule(
    "suspicious-url",
    "note",
    "H",
    "A fragment, a double escape, or a session or tracking parameter",
    "List the page's canonical address, and escape “&” only once.",
)
def suspicious_url(context: Context) -> Iterator[str]:
    parameter = f"regexp_extract(loc, '{_SESSION}', 1)"
    fault = f"""CASE
        WHEN contains(loc, '&amp;') THEN 'It holds “&amp;” after decoding, so it was probably escaped twice.'
        WHEN {parameter} <> '' THEN 'It has the session or tracking parameter ' || {quoted(parameter)} || '.'
        WHEN contains(loc, '#') THEN 'It has a fragment (#), which search engines usually ignore.'
    END"""
    rows = f"(SELECT *, {fault} AS fault FROM {_unusual(context)} WHERE is_page)"
    yield select(rows, "fault IS NOT NULL", "fault")

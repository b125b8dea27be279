"""Rules about robots.txt, the only request that the audit adds."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ..base.cancel import Cancel
from ..base.messages import Message, joined
from ..loading.files import File
from ..loading.session import Session
from ..net.address import parse_address, resolve
from ..store.sql import bind
from .rule import Context, Found, Robots, rule

_DIRECTIVE = re.compile(r"^[ \t]*([a-z][a-z-]*(?: agent)?)[ \t:]+([^#\n]*)", re.I | re.M)


def read_robots(session: Session, cancel: Cancel) -> Robots | Message:
    """The site's robots.txt, or why its rules cannot be run."""
    if not session.fetcher.site.starts:
        return Message("audit.robots-local")
    if session.source.snapshot is not None and not session.source.is_site:
        return Message("audit.robots-snapshot")
    address = session.fetcher.site.starts[-1]
    file = session.root
    if not session.source.is_site:
        file = session.reader.remote(File(-1, f"{address.origin}/robots.txt"), cancel, robots=True)
    absent = file.hidden or file.cause in ("not-found", "html", "not-sitemap")
    if not absent and (file.body is None or file.state == "truncated"):
        return joined(Message("audit.robots-unread", url=file.url), file.reason)
    text = "" if absent or file.kind != "robots" else session.text(file).decode(errors="replace")
    children = file.parsed.children if file.parsed and text else []
    named = (parse_address(resolve(file.url, child.loc)) for child in children if child.line)
    return Robots(file, address, text, frozenset(found.url for found in named if found))


def _candidates(text: str) -> str | None:
    """A pattern for every path that a Disallow line might bar to Googlebot. Protego has the last word."""
    patterns, applies, in_agents = [], False, False
    for name, value in _DIRECTIVE.findall(text):
        is_agent = "agent" in name.lower()
        if is_agent:
            agent = value.strip().lower().strip("*")
            applies = (in_agents and applies) or "google" in agent or agent in "googlebot"
        elif applies and name[0] in "dD" and (path := unquote(value.strip()).removesuffix("$")):
            # Anything that could be percent-encoded on either side matches anything.
            patterns.append(".*".join(map(re.escape, re.split(r"[^A-Za-z0-9/._-]+", path))))
        in_agents = is_agent
    return "|".join(patterns) or None


@rule("warning", "RS")
def blocked_by_robots(context: Context) -> Iterator[Found]:
    robots = context.robots
    if robots is None or (candidates := _candidates(robots.text)) is None:
        return
    from protego import Protego

    rules = Protego.parse(robots.text)
    port = f"(:{robots.address.port})?" if robots.address.default_port else ""
    origin = f"(?i)^{re.escape(robots.address.origin)}{port}"
    decoded = "CASE WHEN contains(loc, '%') THEN coalesce(try(url_decode(loc)), loc) ELSE loc END"
    where = (
        f"regexp_matches({decoded} || '/', {bind(f'{origin}/?({candidates})')}) "
        f"AND regexp_matches(loc, {bind(origin + '([/?#]|$)')})"
    )
    message = Message("audit.disallowed", url=robots.file.url)
    for rank, row, loc in context.tables.stream(
        f"SELECT rank, id, loc FROM {context.tables.pages} WHERE {where}"
    ):
        if not rules.can_fetch(loc, "Googlebot"):
            yield Found(context.files[rank], message, None, row, "loc", loc)


@rule("note", "R")
def not_in_robots(context: Context) -> Iterator[Found]:
    if (robots := context.robots) is None:
        return
    if not robots.sitemaps:
        yield Found(robots.file, Message("audit.names-none") if robots.text else Message("audit.no-robots"))
    for child in robots.file.parsed.children if robots.file.parsed and robots.sitemaps else ():
        if parse_address(child.loc) is None:
            yield Found(robots.file, Message("audit.names-relative"), child.line, loc=child.loc)

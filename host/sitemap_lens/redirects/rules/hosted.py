"""Hosting services and site builders. docs/redirect-rules.md lists the limits that each one publishes."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from urllib.parse import parse_qsl, unquote

from .plan import Rule
from .platform import Platform

_SHOPIFY_RESERVED = re.compile(
    r"/(?:apps|application|carts?|orders|services|shop)(?:/.*)?|/(?:products|collections(?:/all)?)?/?", re.I
)
_WORD = r"[\w.~-]+"
_PLAIN_QUERY = re.compile(rf"{_WORD}={_WORD}(?:&{_WORD}={_WORD})*")


def _target(rule: Rule) -> str:
    """A path where the host stays the same, so that a preview deployment redirects within itself."""
    target = rule.target
    stays = target.origin == rule.source.origin and not rule.assumed and not target.path.startswith("//")
    return target.url.removeprefix(target.origin) if stays else target.url


def _csv(rows: Iterable[Iterable[object]]) -> list[str]:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().splitlines()


def _parameters(rule: Rule) -> list[tuple[str, str]]:
    return parse_qsl(rule.source.query)


def _has_simple_parameters(rule: Rule) -> bool:
    """Whether the query is all `name=value`, each name once."""
    query = rule.source.query
    named = dict(_parameters(rule))
    return not query or (len(named) == query.count("&") + 1 and "" not in named and "�" not in str(named))


def _narrowest_first(rules: list[Rule]) -> list[Rule]:
    """The first rule that matches wins, and one matches whatever further parameters a request has."""
    return sorted(rules, key=lambda rule: -len(_parameters(rule)))


def _host(rule: Rule) -> str:
    """These services cannot spare a host, so a rule that must do so is tied to its own."""
    return rule.source.host if rule.host or rule.spared else ""


def _host_objection(rule: Rule) -> str | None:
    unusable = rule.assumed or ":" in _host(rule)
    return "needs-host" if (rule.host or rule.spared) and unusable else None


def _query_objection(rule: Rule) -> str | None:
    """These services pass a request's query on, so a rule that only drops it would match again."""
    source, target = rule.source, rule.destination
    return "keeps-query" if source.query and source.key[:2] == target.key[:2] and not target.query else None


def _netlify(rules: list[Rule]) -> Iterator[str]:
    for rule in _narrowest_first(rules):
        parameters = rule.source.query.split("&") if rule.source.query else []
        for origin in (f"https://{_host(rule)}", f"http://{_host(rule)}") if _host(rule) else ("",):
            # Without the mark, a file that is still deployed at the old address would win.
            yield " ".join((origin + rule.source.path, *parameters, _target(rule), "301!"))


def _netlify_objection(rule: Rule) -> str | None:
    if "*" in rule.source.path or "/:" in rule.source.path:
        return "wildcard"
    if rule.source.query and not (_PLAIN_QUERY.fullmatch(rule.source.query) and _has_simple_parameters(rule)):
        return "awkward-query"
    return _query_objection(rule) or _host_objection(rule)


def _pages_line(rule: Rule) -> str:
    return f"{rule.source.path} {_target(rule)} 301"


def _pages_objection(rule: Rule) -> str | None:
    if rule.source.query:
        return "query"
    if re.search(r"\*|:[A-Za-z]", rule.source.path):
        return "wildcard"
    if _target(rule).startswith("http:"):
        return "needs-https"
    if rule.source.path.endswith("/") and re.fullmatch(r"(/.*)?/index(\.html)?", _target(rule)):
        return "to-index"
    return "too-long" if len(_pages_line(rule)) > 1000 else None


def _cloudflare(rules: list[Rule]) -> list[str]:
    # A source with no scheme matches both.
    return _csv((rule.source.host + rule.source.path, rule.destination.url, 301) for rule in rules)


def _cloudflare_objection(rule: Rule) -> str | None:
    if not rule.source.host or ":" in rule.source.host:
        return "needs-host"
    return "query" if rule.source.query else None


def _vercel_redirect(rule: Rule) -> dict[str, object]:
    conditions = [{"type": "host", "value": _literal(_host(rule))}] if _host(rule) else []
    conditions += [
        {"type": "query", "key": key, "value": _literal(value)} for key, value in _parameters(rule)
    ]
    target = _target(rule)
    origin = rule.target.origin if target.startswith("http") else ""
    # In a destination, these would stand for parts of the source.
    rest = re.sub(r"[$:()*]", lambda sign: f"%{ord(sign[0]):02X}", target.removeprefix(origin))
    return {
        "source": re.sub(r"[:()*+[\]]", r"\\\g<0>", rule.source.path),
        **({"has": conditions} if conditions else {}),
        "destination": origin + rest,
        "permanent": True,
    }


def _literal(text: str) -> str:
    return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", text)


def _vercel(rules: list[Rule]) -> list[str]:
    return [json.dumps({"redirects": list(map(_vercel_redirect, _narrowest_first(rules)))}, indent=2)]


def _vercel_objection(rule: Rule) -> str | None:
    if rule.source.path.startswith("/.well-known/"):
        return "reserved"
    if not _has_simple_parameters(rule):
        return "awkward-query"
    if re.search(r"[(*]|:\w", unquote(rule.target.query)):
        return "wildcard"
    redirect = _vercel_redirect(rule)
    too_long = any(len(str(redirect[side])) > 4096 for side in ("source", "destination"))
    return "too-long" if too_long else _query_objection(rule) or _host_objection(rule)


def _shopify(rules: list[Rule]) -> list[str]:
    return _csv([("Redirect from", "Redirect to"), *((rule.source.request, _target(rule)) for rule in rules)])


def _shopify_objection(rule: Rule) -> str | None:
    if _SHOPIFY_RESERVED.fullmatch(rule.source.path):
        return "reserved"
    if rule.source.path == f"{_target(rule)}.html":
        return "drops-html"
    return "too-long" if len(rule.source.request) > 1024 or len(_target(rule)) > 255 else None


def _wordpress(rules: list[Rule]) -> list[str]:
    # Unless told 0, the plugin takes a source with brackets or a dollar sign for a pattern.
    rows = ((rule.source.request, _target(rule), 0, 301) for rule in rules)
    return _csv([("source", "target", "regex", "code"), *rows])


NETLIFY = Platform(
    "Netlify",
    "_redirects",
    _netlify,
    _netlify_objection,
    ignores_final_slash=True,
    ignores_further_parameters=True,
)
CLOUDFLARE_PAGES = Platform(
    "Cloudflare Pages",
    "_redirects",
    lambda rules: map(_pages_line, rules),
    _pages_objection,
    most_rules=2000,
    knows_hosts=False,
    ignores_further_parameters=True,
)
CLOUDFLARE = Platform(
    "Cloudflare",
    "cloudflare-redirects.csv",
    _cloudflare,
    _cloudflare_objection,
    remark=lambda rule: "assumed-host" if rule.assumed else None,
    ignores_further_parameters=True,
)
VERCEL = Platform(
    "Vercel", "vercel.json", _vercel, _vercel_objection, most_rules=2048, ignores_further_parameters=True
)
SHOPIFY = Platform(
    "Shopify",
    "shopify-redirects.csv",
    _shopify,
    _shopify_objection,
    remark=lambda rule: "unsure-query" if rule.source.query else None,
    most_rules=100_000,
    knows_hosts=False,
    ignores_case=True,
    ignores_final_slash=True,
)
WORDPRESS = Platform(
    "Redirection",
    "redirection.csv",
    _wordpress,
    lambda rule: "too-long" if max(len(rule.source.request), len(_target(rule))) > 2000 else None,
    knows_hosts=False,
    ignores_case=True,
    ignores_final_slash=True,
)

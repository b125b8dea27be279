"""nginx and Apache.

Both are matched on the request as the client sent it. Their decoded path has no query, cannot tell `%2F`
from `/`, and changes when the server looks for an index file, so that a rule from `/a/index.html` to `/a/`
would redirect for ever. Both try rules one by one, so a large map is sorted into groups, of which a request
enters only those that begin like it.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from .plan import Rule
from .platform import Platform

_Group = list[tuple[list[str], Rule]]  # each rule with its source's patterns
GROUPED_FROM = 1000
_GROUP_CHARACTERS = 3500
# nginx reads a parameter into 4,096 bytes, and Apache a line of .htaccess into 8,192.
_LONGEST_NGINX, _LONGEST_APACHE = 3800, 8000
_HEADING = "# Redirects written by Sitemap Lens. Each rule matches one address, with its case and its query."
_DECODED_BY_REWRITE = re.compile(r"[^?]*%(?:2[6-9a-f]|[3-7].)", re.I)


def _host_pattern(rule: Rule) -> str:
    """Matches a Host header, in which a browser writes small letters."""

    def one(host: str) -> str:
        return re.escape(host) + ("" if re.search(r":\d+$", host) else r"(?::\d+)?")

    if rule.host:
        return one(rule.host)
    return "".join(f"(?!{one(host)}(?![^/]))" for host in rule.spared) + "[^/]*"


def _groups(rules: _Group) -> Iterator[_Group]:
    group: _Group = []
    size = 0
    for patterns, rule in sorted(rules):
        length = sum(map(len, patterns)) + 1
        if group and size + length > _GROUP_CHARACTERS:
            yield group
            group, size = [], 0
        group.append((patterns, rule))
        size += length
    if group:
        yield group


def _shared_start(group: _Group) -> list[str]:
    first, last = group[0][0], group[-1][0]
    return [one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))]


def _nginx_target(rule: Rule) -> str:
    # A server block has no way to write a dollar sign that does not begin a variable.
    return rule.target.url.replace("$", "%24")


def _nginx(rules: list[Rule]) -> Iterator[str]:
    yield _HEADING
    yield "# Include this file in the site's server block, outside any location."
    subject, by_host = "$request_uri", any(rule.host or rule.spared for rule in rules)
    if by_host:
        ports = any(re.search(r":\d+$", host) for rule in rules for host in (rule.host, *rule.spared))
        subject = "$sitemap_lens_request"
        yield f"set {subject} {'$http_host' if ports else '$host'}$request_uri;"
    grouped = []
    for rule in rules:
        patterns = [_host_pattern(rule)] * by_host + rule.source.patterns()
        if len(rules) >= GROUPED_FROM and not _DECODED_BY_REWRITE.match(rule.target.url):
            grouped.append((patterns, rule))
        else:
            yield f'if ({subject} ~ "^{"".join(patterns)}$") {{ return 301 "{_nginx_target(rule)}"; }}'
    # Each `if` takes 7 KB of memory, and a `rewrite` far less. But `rewrite` sees only the path, so the
    # request is put in its place, which is harmless once it is certain to be redirected.
    for group in _groups(grouped):
        shared = _shared_start(group)
        endings = "|".join("".join(patterns[len(shared) :]) for patterns, _ in group)
        yield f'if ({subject} ~ "^{"".join(shared)}(?:{endings})$") {{'
        yield f"    rewrite ^ {subject}?;"
        for patterns, rule in group:
            yield f'    rewrite "^{"".join(patterns)}$" "{_nginx_target(rule)}?" permanent;'
        yield "}"


def _apache(rules: list[Rule]) -> Iterator[str]:
    yield _HEADING
    yield "# Include this file in the virtual host, or paste it at the top of the site's .htaccess."
    yield "RewriteEngine On"
    patterned = [(rule.source.patterns(), rule) for rule in rules]
    if len(rules) < GROUPED_FROM:
        for patterns, rule in patterned:
            yield from _apache_rule(patterns, rule)
        return
    for group in _groups(patterned):
        shared = "".join(_shared_start(group))
        yield rf'RewriteCond %{{THE_REQUEST}} "!^\S+\s{shared}"'
        yield f"RewriteRule ^ - [S={len(group)}]"
        for patterns, rule in group:
            yield from _apache_rule(patterns, rule)


def _apache_rule(patterns: list[str], rule: Rule) -> Iterator[str]:
    yield rf'RewriteCond %{{THE_REQUEST}} "^\S+\s{"".join(patterns)}\s"'
    if rule.host or rule.spared:
        yield f'RewriteCond %{{HTTP_HOST}} "^{_host_pattern(rule)}$" [NC]'
    target = re.sub(r"[$%]", r"\\\g<0>", rule.target.url)
    yield f'RewriteRule ^ "{target}" [R=301,L,NE,QSD]'


def _longer_than(most: int, rule: Rule) -> str | None:
    # A character's pattern is at most 20 long, which spares most rules the count.
    if 20 * len(rule.source.request) + 2 * len(rule.target.url) < most:
        return None
    target = rule.target.url
    lengths = sum(map(len, rule.source.patterns())), len(target) + 2 * sum(map(target.count, "$%"))
    return "too-long" if max(lengths) > most else None


NGINX = Platform(
    "nginx", "redirects.conf", _nginx, lambda rule: _longer_than(_LONGEST_NGINX, rule), ignores_order=False
)
APACHE = Platform(
    "Apache",
    "redirects.conf",
    _apache,
    lambda rule: _longer_than(_LONGEST_APACHE, rule),
    remark=lambda rule: "encoded-slash" if "%2F" in rule.source.path.upper() else None,
    ignores_order=False,
)

"""What became of an old address, judged from its trail. The first verdict that fits counts."""

import re
from collections.abc import Sequence

from ..status.visits import Trail
from ..store.verdicts import Outcome, Verdict
from .link import Link, parse_link

_HOME = re.compile(r"/(?:index\.(?:html?|php))?")
_REFUSALS = {"off-site": "other-site", "address": "not-an-address"}


def judge(trail: Trail, targets: Sequence[Link]) -> Outcome:
    if trail.refused:
        reason = _REFUSALS.get(trail.refused.cause, trail.refused.cause)
        return Outcome("unchecked", trail.hops or None, trail.end if trail.hops else None, None, reason)
    last = trail.answers[-1]
    if trail.loops:
        return Outcome("loop", trail.hops, trail.end, last.status)
    # Being told to slow down says nothing about the redirect.
    if failure := last.failure or (last.status == 429 and "rate-limited"):
        return Outcome("unchecked", trail.hops, trail.end, last.status, failure)
    return Outcome(_verdict(trail, targets), trail.hops, trail.end, last.status)


def _verdict(trail: Trail, targets: Sequence[Link]) -> Verdict:
    *redirects, last = trail.answers
    status, end = last.status or 0, parse_link(trail.end)
    # A site may move a visitor on to https, but never from it.
    arrived = end and any(end.key == each.key and end.scheme in (each.scheme, "https") for each in targets)
    if not targets and not redirects and status in (404, 410):
        return "gone"
    if status >= 300:
        return "broken"
    if last.refresh and not (redirects and arrived):
        return "refresh"
    if not redirects:
        return "not-redirected"
    if not arrived:
        return "home-page" if end and _HOME.fullmatch(end.path) else "wrong-target"
    if last.noindex:
        return "noindex"
    if any(answer.status not in (301, 308) for answer in redirects):
        return "temporary"
    return "chain" if len(redirects) > 1 else "ok"

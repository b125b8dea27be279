"""From a map's rows to rules that any server could follow: one for each address, straight to its end."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...base.errors import SitemapError
from ...base.messages import Message, clipped, joined
from ..link import Link
from ..map import Redirect, RedirectMap, row_numbers

_MOST_NAMED = 20
Key = tuple[str, str, str]


class Rule(NamedTuple):
    row: int
    source: Link  # on the map's site, if the map gives a bare path
    target: Link  # a bare path stays one
    assumed: bool = False  # the source's host is only that of the map's targets
    host: str = ""  # if set, the rule holds on this host alone
    spared: tuple[str, ...] = ()  # hosts on which the source's path is a page of the new site

    @property
    def destination(self) -> Link:
        return self.target.on(self.source)

    @property
    def end(self) -> tuple[Key, str]:
        """Equal for rules that lead to one place."""
        return self.destination.key, self.target.fragment


class LeftOut(NamedTuple):
    """A row of the map for which no rule was written."""

    row: int
    source: str
    reason: str


@dataclass
class Plan:
    rules: list[Rule] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def plan_rules(redirects: RedirectMap) -> Plan:
    """Raises if the map contradicts itself."""
    plan = Plan()
    rules: dict[Key, Rule] = {}
    rivals: dict[Key, list[int]] = {}
    blank: dict[Key, int] = {}
    site = redirects.site
    for redirect in redirects.rows:
        source, target = redirect.source_link, redirect.target_link
        if reason := redirect.fault or _never_requested(redirect):
            plan.left_out.append(LeftOut(redirect.row, redirect.source, reason))
        elif source and target:
            rule = Rule(redirect.row, source.on(site), target, not redirects.old_site)
            first = rules.setdefault(key := rule.source.key, rule)
            if first is not rule and first.end != rule.end:
                rivals.setdefault(key, [first.row]).append(rule.row)
        elif source:
            blank[source.on(site).key] = redirect.row
    flat, loops = _flattened(rules)
    _refuse(
        [
            Message("redirects.rules.two-targets", rows=row_numbers(rows), address=_shown(rules[key]))
            for key, rows in rivals.items()
        ]
        + [
            Message(
                "redirects.rules.loop",
                count=len(loop),
                rows=row_numbers(rule.row for rule in loop),
                address=_shown(loop[0]),
            )
            for loop in loops
        ]
    )
    # A rule looks at the host only where it must, so that the same file also works on staging.
    several = len({host for host, _, _ in rules}) > 1
    plan.rules = [rule._replace(host=rule.source.host) if several else rule for rule in flat.values()]
    noted = {
        "no-target": [row for key, row in blank.items() if key not in rules],
        "flattened": [rule.row for key, rule in flat.items() if rule is not rules[key]],
        "ends-in-blank": [rule.row for rule in plan.rules if blank and rule.destination.key in blank],
        "other-code": [row.row for row in redirects.rows if row.target and row.asks_another_code],
    }
    plan.notes = [note(name, rows) for name, rows in noted.items() if rows]
    return plan


def chain_ends(redirects: RedirectMap) -> dict[Key, Link]:
    """Where the rules lead each old address. Unlike a plan, this puts up with a faulty map."""
    rules = {
        row.source_link.on(redirects.site).key: Rule(
            row.row, row.source_link.on(redirects.site), row.target_link
        )
        for row in reversed(redirects.rows)
        if row.source_link and row.target_link
    }
    return {key: rule.target for key, rule in _flattened(rules)[0].items()}


def note(name: str, rows: list[int]) -> Message:
    return Message(f"redirects.rules.{name}", count=len(rows), rows=row_numbers(rows))


def _never_requested(redirect: Redirect) -> Message | None:
    source, target = redirect.source_link, redirect.target_link
    if not source or not target:
        return None
    if source.fragment:
        return Message("redirects.rules.fragment")
    if {".", ".."} & set(source.key[1].split("/")) or "%00" in source.path:
        return Message("redirects.rules.never-sent")
    if source.host and source.scheme != target.scheme and source.key == target.key:
        return Message("redirects.rules.scheme-only")
    return None


def _shown(rule: Rule) -> str:
    return clipped(rule.source.url, 120)


def _flattened(rules: dict[Key, Rule]) -> tuple[dict[Key, Rule], list[list[Rule]]]:
    """Each rule is visited once, however long its chain."""
    done: dict[Key, Rule] = {}
    loops = []
    for key in rules:
        trail: dict[Key, Rule] = {}
        while key in rules and key not in done and key not in trail:
            trail[key] = rules[key]
            key = rules[key].destination.key
        if key in trail:
            loops.append(list(trail.values())[list(trail).index(key) :])
        following = done.get(key)
        for step, rule in reversed(trail.items()):
            if following:
                # As in a browser, a fragment carries on until a later hop names another.
                end = following.target.on(rule.target)
                rule = rule._replace(target=end._replace(fragment=end.fragment or rule.target.fragment))
            following = done[step] = rule
    return {key: done[key] for key in rules}, loops


def _refuse(contradictions: list[Message]) -> None:
    if contradictions:
        more = len(contradictions) - _MOST_NAMED
        rest = Message("redirects.rules.more", count=more) if more > 0 else None
        refused = Message("redirects.rules.refused")
        raise SitemapError(joined(refused, *contradictions[:_MOST_NAMED], rest))

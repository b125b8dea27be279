"""What a server or hosting service can express, and which rules of a plan fit that."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations
from statistics import mode
from urllib.parse import unquote

from ...base.messages import Message, clipped
from ..link import Link
from .plan import LeftOut, Rule

_Index = dict[tuple[str, frozenset[str]], list[Rule]]
_MOST_PARAMETERS = 3  # of a rule that is tested against part of a target's; subsets grow fast


@dataclass(frozen=True)
class Platform:
    title: str
    file_name: str
    write: Callable[[list[Rule]], Iterable[str]]  # the file's lines
    objection: Callable[[Rule], str | None]  # the name of the message that says why a rule cannot be written
    remark: Callable[[Rule], str | None] = lambda rule: None  # likewise, for one that needs the user's care
    most_rules: int | None = None
    knows_hosts: bool = True
    # How it matches more than the one address.
    ignores_case: bool = False
    ignores_final_slash: bool = False
    ignores_order: bool = True  # of parameters
    ignores_further_parameters: bool = False

    def fit(self, rules: list[Rule]) -> tuple[list[Rule], list[LeftOut]]:
        reasons: dict[int, str] = {}
        main_host = mode([rule.host for rule in rules] or [""])
        by_source: _Index = defaultdict(list)
        for rule in rules:
            if self.knows_hosts or rule.host == main_host:
                by_source[self._path(rule.source), self._parameters(rule.source)].append(rule)
            else:
                reasons[rule.row] = Message("redirects.rules.hosts", platform=self.title, host=main_host)
        caught = self._caught_pages(by_source, rules)
        kept: dict[tuple[str, str, frozenset[str]], Rule] = {}
        fitting: list[Rule] = []
        for rule in rules:
            if rule.row in reasons:
                continue
            pages = caught.get(rule.row, [])
            if self.knows_hosts:
                others = {page.host for page in pages} - {rule.source.host}
                pages = [page for page in pages if page.host not in others]
                rule = rule._replace(spared=tuple(sorted(others))) if others and not rule.host else rule
            seen = (rule.host, self._path(rule.source), self._parameters(rule.source))
            if name := self.objection(rule):
                reasons[rule.row] = Message(f"redirects.rules.{name}", platform=self.title)
            elif pages:
                page = clipped(pages[0].url, 120)
                reasons[rule.row] = Message("redirects.rules.catches-page", platform=self.title, page=page)
            elif (first := kept.setdefault(seen, rule)) is not rule and first.end != rule.end:
                reasons[rule.row] = Message("redirects.rules.alike", platform=self.title, row=str(first.row))
            elif len(fitting) == self.most_rules:
                reasons[rule.row] = Message(
                    "redirects.rules.too-many", platform=self.title, most=len(fitting)
                )
            else:
                fitting.append(rule)
        return fitting, [
            LeftOut(rule.row, rule.source.url, reasons[rule.row]) for rule in rules if rule.row in reasons
        ]

    def _path(self, link: Link) -> str:
        path = unquote(link.path).lower() if self.ignores_case else link.key[1]
        return path.removesuffix("/") if self.ignores_final_slash else path

    def _parameters(self, link: Link) -> frozenset[str]:
        query = link.key[2].lower() if self.ignores_case else link.key[2]
        return frozenset(filter(None, query.split("&") if self.ignores_order else [query]))

    def _caught_pages(self, by_source: _Index, rules: list[Rule]) -> dict[int, list[Link]]:
        """By row: the targets that its rule would match too, on whichever host they are."""
        caught = defaultdict(list)
        for page in dict.fromkeys(rule.destination for rule in rules):
            path, given = self._path(page), self._parameters(page)
            sizes = range(min(len(given), _MOST_PARAMETERS + 1)) if self.ignores_further_parameters else ()
            for wanted in (given, *(frozenset(some) for size in sizes for some in combinations(given, size))):
                for rule in by_source.get((path, wanted), ()):
                    caught[rule.row].append(page)
        return caught

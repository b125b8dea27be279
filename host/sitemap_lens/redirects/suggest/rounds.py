"""The two rounds of matching, after the pages that kept their path have been set aside."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain
from urllib.parse import unquote

import numpy as np

from ...base.cancel import Cancel
from .bags import Array, Pairs, ranks
from .habits import Habits
from .judge import Measured, Weights, score, softmax
from .layout import laid_out
from .likeness import Likeness, Measures
from .pages import Page, take_apart

_FINALISTS = 8


def identity(address: str) -> str:
    """Spellings of one address, between which a redirect would be a loop, have the same identity."""
    scheme, slashes, rest = address.strip().partition("://")
    host, _, path = rest.partition("/")
    origin = f"{scheme}://{host}/".lower() if slashes else scheme
    return unquote((origin + path).replace("%2F", "%252F").replace("%2f", "%252F"), errors="surrogateescape")


def _each_once(pages: Iterable[Page], rehost: Callable[[str], str]) -> dict[str, Page]:
    found: dict[str, Page] = {}
    for page in pages:
        found.setdefault(identity(rehost(page.address)), page)
    return found


class Rounds:
    """Pages are known by number: the old ones, then the new, each in the order of their addresses."""

    def __init__(
        self, old: Iterable[Page], new: Iterable[Page], rehost: Callable[[str], str], cancel: Cancel
    ) -> None:
        self._cancel = cancel
        olds, news = _each_once(old, rehost), _each_once(new, str)
        old_number = {name: n for n, name in enumerate(sorted(olds))}
        new_number = {name: n for n, name in enumerate(sorted(news), len(olds))}
        self.pages = [olds[name] for name in old_number] + [news[name] for name in new_number]
        parts = []
        for n, page in enumerate(self.pages):
            cancel.check()
            parts.append(take_apart(page._replace(address=rehost(page.address)) if n < len(olds) else page))
        self.parts = laid_out(parts[: len(olds)], parts[len(olds) :])
        self.lacking = [old_number[name] for name in olds if name not in news]  # in the old side's order
        self.likeness = Likeness(self.parts, np.arange(len(olds)), np.arange(len(olds), len(self.pages)))
        stayed = {n: new_number[name] for name, n in old_number.items() if name in news}
        self.same_path = self._same_paths()
        self._settled = _pairs({**stayed, **self.same_path}.items())
        self._moved = np.array(sorted(set(self.lacking) - self.same_path.keys()), np.int32)
        self._home = np.array([page.home for page in self.parts], bool)

    def _same_paths(self) -> dict[int, int]:
        """Old pages whose path exactly one new page has, on a host that can be theirs."""
        parts, likeness = self.parts, self.likeness
        by_key = defaultdict(list)
        for n in likeness.new.tolist():
            by_key[parts[n].key].append(n)
        one_site = len({parts[n].host for n in likeness.old.tolist()}) == 1
        found = {}
        for n in self.lacking:
            equal = by_key.get(parts[n].key, [])
            equal = [m for m in equal if parts[m].host == parts[n].host] or (equal if one_site else [])
            if len(equal) > 1:
                equal = [m for m in equal if _path(self.pages[m]) == _path(self.pages[n])]
            if len(equal) == 1:
                found[n] = equal[0]
        pairs = _pairs(found.items())
        pairs = pairs.at(~likeness.other_language(pairs))
        return dict(zip(pairs.old.tolist(), pairs.new.tolist(), strict=True))

    def _allowed(self, pairs: Pairs) -> Pairs:
        """Only a home page may lead to a home page: search engines take any other such redirect for a 404."""
        return pairs.at(self._home[pairs.old] | ~self._home[pairs.new])

    def _measured(self, measures: Measures) -> Measured:
        measured = {}
        for name, values in measures:
            self._cancel.check()
            measured[name] = values.astype(np.float16)
        return measured

    def first(self) -> tuple[Pairs, Measured]:
        pairs = self._allowed(self.likeness.candidates(self._moved))
        return pairs, self._measured(self.likeness.measures(pairs))

    def second(self, weights: Weights, pairs: Pairs, measured: Measured) -> tuple[Pairs, Measured, Habits]:
        scores = score(weights, pairs, measured)
        chances = softmax(pairs.old, scores)
        habits = Habits(self.likeness, pairs, scores, self._settled)
        finalists = pairs.at(ranks(pairs.old, chances) < _FINALISTS)
        pairs = self._allowed(Pairs.of(finalists, habits.candidates(self._moved)))
        return pairs, self._measured(chain(self.likeness.measures(pairs), habits.measures(pairs))), habits


def _path(page: Page) -> str:
    return identity(page.address).split("/", 3)[-1]


def _pairs(numbers: Iterable[tuple[int, int]]) -> Pairs:
    table: Array = np.array(sorted(numbers), np.int32).reshape(-1, 2)
    return Pairs(table[:, 0], table[:, 1])

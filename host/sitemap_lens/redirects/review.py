"""A person's decisions about a map's rows, laid over the suggestions and kept on disk as they are made."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ..base.errors import SitemapError
from ..base.messages import Message, joined
from .suggestion import Suggestion

Decision = Literal["accepted", "chosen", "gone"]
# For each old address: its target, "" for no redirect, or None to take the decision back.
Changes = Mapping[str, str | None]
_DOUBTFUL_FIRST = ("unsure", "likely", "none", "sure")
_FOLDER_AND_NAME = re.compile(r"(?s)(?:\w+://[^/?#]*)?([^?#]*/(?=[^/?#]))?(.*)")


def first_guess(row: Suggestion) -> str | None:
    """What accepting the row means. The candidates of a row with no match are too poor for that."""
    return row.to or (row.candidates[0] if row.candidates and row.confidence != "none" else None)


def _folder_and_name(address: str) -> tuple[str, str]:
    folder, name = _FOLDER_AND_NAME.findall(unquote(address))[0]
    return re.sub(r"(?<=/)\d+(?=/)", "#", folder or "/"), re.sub(r"\.[a-z]{2,5}$|[\W_]", "", name.casefold())


def _patterns(rows: list[Suggestion]) -> dict[str, dict[int, str]]:
    """For each pattern, the doubtful rows that it fits and the target that it gives them.

    `*` stands for a name that stays the same, `…` for one that changes, and `#` for a number. A changed
    name fits only as a row's first guess.
    """
    guesses = {
        at: guess for at, row in enumerate(rows) if row.confidence != "sure" and (guess := first_guess(row))
    }
    takers = Counter(guesses.values())
    patterns: dict[str, dict[int, str]] = defaultdict(dict)
    for at, guess in guesses.items():
        before, name = _folder_and_name(rows[at].old)
        for target in rows[at].candidates:
            after, new_name = _folder_and_name(target)
            if name == new_name:
                patterns[f"{before}* → {after}*"].setdefault(at, target)
            elif target == guess:
                page = unquote("".join(_FOLDER_AND_NAME.findall(target)[0]))
                patterns[f"{before}… → {page if takers[target] > 2 else after + '…'}"][at] = target
    return patterns


class Pattern(NamedTuple):
    label: str
    targets: dict[int, str]  # by row


def doubtful_first(rows: Iterable[Suggestion]) -> list[Suggestion]:
    return sorted(rows, key=lambda row: _DOUBTFUL_FIRST.index(row.confidence))


class Review:
    def __init__(self, rows: list[Suggestion], new: Iterable[str] | None, journal: Path) -> None:
        """`new` is the new site's addresses, if known. `journal` has a line of JSON for each change."""
        self.rows, self._new, self._journal = rows, None if new is None else dict.fromkeys(new), journal
        patterns = (Pattern(*each) for each in _patterns(rows).items() if len(each[1]) > 1)
        self.patterns = sorted(patterns, key=lambda pattern: -len(pattern.targets))
        self.patterns_of: list[list[int]] = [[] for _ in rows]
        for number, pattern in enumerate(self.patterns):
            for at in pattern.targets:
                self.patterns_of[at].append(number)
        self._decided: dict[str, str | None] = {}
        self._undo: list[Changes] = []
        with suppress(FileNotFoundError):
            for line in journal.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # a line that a crash cut short
                    self._decided.update(json.loads(line))

    def decision(self, at: int) -> Decision | None:
        target = self._decided.get(self.rows[at].old)
        if target is None:
            return None
        return "gone" if not target else "accepted" if target == first_guess(self.rows[at]) else "chosen"

    def row(self, at: int) -> Suggestion:
        """As decided, or else as suggested."""
        row, decision = self.rows[at], self.decision(at)
        if not decision:
            return row
        target, reason = self._decided[row.old] or None, Message(f"redirects.suggest.{decision}")
        if target and self._new is not None and target not in self._new:
            reason = joined(reason, Message("redirects.suggest.unlisted"))
        return row._replace(to=target, confidence="sure" if target else "none", reason=reason)

    def undecided(self, among: Iterable[int]) -> list[int]:
        return [at for at in among if self._decided.get(self.rows[at].old) is None]

    def by_pattern(self, number: int) -> dict[str, str]:
        """What accepting a pattern would change. It spares the rows that are decided."""
        targets = self.patterns[number].targets
        return {self.rows[at].old: targets[at] for at in self.undecided(targets)}

    def decide(self, changes: Changes) -> list[int]:
        """Gives the rows that have changed."""
        before = {old: self._decided.get(old) for old in changes if self._decided.get(old) != changes[old]}
        changed = self._apply({old: changes[old] for old in before})
        if before:
            self._undo.append(before)
        return changed

    def undo(self) -> list[int]:
        return self._apply(self._undo.pop()) if self._undo else []

    def _apply(self, changes: Changes) -> list[int]:
        if not changes:
            return []
        try:
            self._journal.parent.mkdir(parents=True, exist_ok=True)
            with self._journal.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps(changes))
        except OSError as error:
            why = error.strerror or str(error)
            raise SitemapError(
                Message("redirects.suggest.not-kept", path=str(self._journal), why=why)
            ) from error
        self._decided.update(changes)
        return [at for at, row in enumerate(self.rows) if row.old in changes]

    @cached_property
    def _searchable(self) -> dict[str, str]:
        known = self._new or (each for row in self.rows for each in (row.to, *row.candidates) if each)
        return {address: unquote(address).casefold() for address in sorted(known, key=len)}

    def search(self, text: str) -> list[str]:
        """The new addresses that have every word, the shortest first."""
        found = self._searchable
        for word in unquote(text).casefold().split():
            found = {address: plain for address, plain in found.items() if word in plain}
        return list(found)

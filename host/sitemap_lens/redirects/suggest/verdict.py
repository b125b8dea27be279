"""From chances to rows: how sure, and why.

The chances are right on average, but a shirt in size L looks very like the withdrawn one in XL. So the
differences that tell twins apart are looked for by rule, and keep a row from being `sure`.
"""

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from ...base.messages import Message, clipped, joined
from .bags import Array, Pairs, ranks
from .habits import Customs, Habits, shape
from .judge import Measured
from .pages import Parts, Words, root, stem
from .rounds import Rounds

Confidence = Literal["sure", "likely", "unsure", "none"]
_SURE, _LIKELY, _UNSURE = 0.82, 0.65, 0.04
_WORTH_A_LOOK = 0.002


class Suggestion(NamedTuple):
    old: str
    to: str | None
    confidence: Confidence
    reason: Message
    candidates: tuple[str, ...]


class _Evidence(NamedTuple):
    """Of an old page's best candidate."""

    old: Parts
    new: Parts
    measures: dict[str, float]
    followers: int
    runner_up: float  # its chance, as a share of the best one's


def _missing(words: Words, other: Words) -> list[str]:
    """Those of `words` that `other` has in no form, be it run together or written as two."""
    roots = {*map(root, other), *map("".join, pairwise(other))}
    roots.update(root(word) for pair in pairwise(words) if "".join(pair) in other for word in pair)
    return [word for word in words if word not in roots and root(word) not in roots]


def _numbers_differ(old: Parts, new: Parts, customs: Customs) -> tuple[list[str], list[str]]:
    """A short number is a version or a size, even where the whole site has changed it."""
    was, now = (
        [
            word
            for word in page.folder_words + page.words
            if word.isdigit() and (len(word) < 3 or word not in usual)
        ]
        for page, usual in ((old, customs.dropped), (new, customs.added))
    )
    lost, gained = Counter(was) - Counter(now), Counter(now) - Counter(was)
    # The order counts in a version, but a date may be written either way round.
    reordered = was != now and not lost and not gained and all(len(word) < 4 for word in was)
    return (was, now) if reordered else (list(lost), list(gained))


def _difference(evidence: _Evidence, customs: Customs) -> Message | None:
    old, new, measures = evidence.old, evidence.new, evidence.measures
    if measures["other language"]:
        return Message("redirects.suggest.other-language")
    if measures["images"] == 1:
        return None
    was, now = _numbers_differ(old, new, customs)
    if not (was and now):
        if measures["same name"] or measures["same path"] or measures["title"] > 0.99:
            return None
        was = [
            word
            for word in _missing(old.words, new.folder_words + new.words)
            if stem(word) not in customs.dropped
        ]
        now = [
            word
            for word in _missing(new.words, old.folder_words + old.words)
            if stem(word) not in customs.added
        ]
    if was and now:
        return Message("redirects.suggest.swapped", old=clipped(" ".join(was)), new=clipped(" ".join(now)))
    if not (extra := was or now):
        return None
    if measures["was there before"] or measures["rival's lead"] > 0.05:
        return Message("redirects.suggest.taken")
    if all(word.isdigit() or word in customs.variants for word in extra):
        return Message("redirects.suggest.one-sided", words=clipped(" ".join(extra)))
    return None


def _grounds(evidence: _Evidence) -> Message:
    measures = evidence.measures
    if measures["images"] > 0.2:
        return Message("redirects.suggest.same-image")
    if measures["same name"] or measures["same words"]:
        return Message("redirects.suggest.same-name")
    if measures["title"] > 0.6:
        return Message("redirects.suggest.same-title")
    if measures["letters of the name"] < 0.5:
        if (
            measures["is the page above"]
            or measures["parent went here"] + measures["grandparent went here"] > 0.3
        ):
            return Message("redirects.suggest.section")
        if measures["numbers kept"] > 0.7:
            return Message("redirects.suggest.same-number")
        if measures["letters of the name"] < 0.2:
            return Message("redirects.suggest.faint")
    return Message("redirects.suggest.similar-name")


def _verdict(chance: float, evidence: _Evidence, customs: Customs) -> tuple[Confidence, Message]:
    doubt = _difference(evidence, customs)
    folders = shape(evidence.old), shape(evidence.new)
    move = None
    if evidence.followers >= 3 and folders[0] != folders[1]:
        move = Message(
            "redirects.suggest.folder-move", count=evidence.followers, old=folders[0], new=folders[1]
        )
    if evidence.runner_up > 0.5:
        doubt = Message("redirects.suggest.close-second")
    reason = joined(_grounds(evidence), doubt or move)
    if chance >= _SURE and not doubt:
        return "sure", reason
    return "likely" if chance >= _LIKELY else "unsure", reason


def verdicts(
    rounds: Rounds, habits: Habits, pairs: Pairs, chances: Array, measured: Measured
) -> list[Suggestion]:
    places = ranks(pairs.old, chances)
    shown = np.flatnonzero((places < 3) & (chances >= _WORTH_A_LOOK))
    choices = defaultdict(list)
    for at in shown[np.argsort(places[shown], kind="stable")].tolist():
        choices[int(pairs.old[at])].append(at)
    followers, customs = habits.followers(pairs), habits.customs()
    same_path, nothing = Message("redirects.suggest.same-path"), Message("redirects.suggest.nothing")

    def row(old: int) -> Suggestion:
        address = rounds.pages[old].address
        if old in rounds.same_path:
            target = rounds.pages[rounds.same_path[old]].address
            return Suggestion(address, target, "sure", same_path, (target,))
        candidates = tuple(rounds.pages[n].address for n in pairs.new[choices[old]])
        if not candidates or chances[best := choices[old][0]] < _UNSURE:
            return Suggestion(address, None, "none", nothing, candidates)
        evidence = _Evidence(
            rounds.parts[old],
            rounds.parts[pairs.new[best]],
            {name: values.item(best) for name, values in measured.items()},
            round(float(followers[best])),
            sum(chances[choices[old][1:2]]) / chances[best],
        )
        confidence, reason = _verdict(chances[best], evidence, customs)
        return Suggestion(
            address, None if confidence == "unsure" else candidates[0], confidence, reason, candidates
        )

    return list(map(row, rounds.lacking))

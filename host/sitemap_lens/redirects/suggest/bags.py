"""Sets of terms, one for each page, as sparse rows; and the sums that compare many pairs of them at once."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
_BATCH = 4096  # rows or pairs at a time, which bounds the memory


class Pairs(NamedTuple):
    """Page numbers, ordered by `old` and then by `new`."""

    old: Array
    new: Array

    @classmethod
    def of(cls, *several: "Pairs") -> "Pairs":
        keys = distinct(np.concatenate([packed(*pairs) for pairs in several]))
        return cls(*unpacked(keys))

    def at(self, chosen: Array | slice) -> "Pairs":
        return Pairs(self.old[chosen], self.new[chosen])


def packed(high: Array, low: Array) -> Array:
    return np.asarray(high.astype(np.int64) << 32 | low)


def unpacked(keys: Array) -> tuple[Array, Array]:
    return (keys >> 32).astype(np.int32), keys.astype(np.int32)


def distinct(keys: Array) -> Array:
    ordered = np.sort(keys)
    return np.asarray(ordered[np.diff(ordered, prepend=-1) != 0])


def batches(length: int, size: int = _BATCH) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, length, size))


def ranks(groups: Array, scores: Array) -> Array:
    """Each score's place in its group, 0 for the highest. Of equal scores the earlier comes first."""
    # The bits of positive floats sort as the floats do, and one key sorts much faster than two.
    order = np.argsort(packed(groups, 0x7FFFFFFF - scores.astype(np.float32).view(np.int32)), kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return places


def totals(keys: Array, values: Array, wanted: Array) -> Array:
    """For each wanted key, the sum of the values that stand under it."""
    known, groups = np.unique(np.append(keys, np.iinfo(np.int64).max), return_inverse=True)
    sums, at = np.bincount(groups, np.append(values, 0)), np.searchsorted(known, wanted)
    return np.where(known[at] == wanted, sums[at], 0)


def numbered(values: Iterable[Hashable]) -> Array:
    """Equal values get equal numbers."""
    return np.fromiter(map(defaultdict[Hashable, int](count().__next__).__getitem__, values), np.int32)


class Vocabulary(defaultdict[str, int]):
    def __init__(self) -> None:
        super().__init__(count().__next__)

    def bags(self, pages: Iterable[Iterable[str]]) -> "Bags":
        terms, ends = array("i"), [0]
        for page in pages:
            terms.extend(sorted(set(map(self.__getitem__, page))))
            ends.append(len(terms))
        return Bags(np.array(ends), np.array(terms, np.int32))


class Bags(NamedTuple):
    """Row `n` is `terms[starts[n]:starts[n + 1]]`, in rising order."""

    starts: Array
    terms: Array

    @classmethod
    def of_trigrams(cls, texts: Sequence[str]) -> "Bags":
        """The texts are ASCII, and six bits tell its lower-case letters and digits apart."""
        sizes, terms = [np.zeros(1, np.int64)], [np.zeros(0, np.int32)]
        for batch in batches(len(texts)):
            padded = [f" {text} " for text in texts[batch]]
            codes = (np.frombuffer("".join(padded).encode(), np.uint8).astype(np.int32) - 32) % 96
            codes = np.where(codes < 64, codes % 32, codes - 32)
            rows = np.repeat(np.arange(len(padded)), list(map(len, padded)))
            trigrams = codes[:-2] << 12 | codes[1:-1] << 6 | codes[2:]
            rows, trigrams = unpacked(distinct(packed(rows[2:], trigrams)[rows[2:] == rows[:-2]]))
            sizes.append(np.bincount(rows, minlength=len(padded)))
            terms.append(trigrams)
        return cls(np.concatenate(sizes).cumsum(), np.concatenate(terms))

    def rarity(self, size: int = 0) -> Array:
        """Each term's inverse document frequency, from near 0 up to 1 for a term of one or two pages."""
        pages = len(self.starts) + 20  # on a tiny site, counts say little
        frequency = np.maximum(np.bincount(self.terms, minlength=size), 2)
        return np.asarray(np.log(pages / frequency) / np.log(pages / 2), np.float32)

    def only(self, wanted: Array) -> "Bags":
        """With just the terms that `wanted` marks."""
        kept = wanted[self.terms]
        return Bags(np.append(0, kept.cumsum())[self.starts], self.terms[kept])

    def entries(self, rows: Array) -> tuple[Array, Array]:
        """Every term of these rows, and with each the place of its row in `rows`."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        places = np.repeat(np.arange(len(rows)), sizes)
        offsets = np.repeat(self.starts[rows] - (sizes.cumsum() - sizes), sizes)
        return places, self.terms[np.arange(len(places)) + offsets]

    def weigh(self, weights: Array) -> Array:
        sums = np.zeros(len(self.starts) - 1, np.float32)
        for batch in batches(len(sums)):
            rows = np.arange(*batch.indices(len(sums)))
            places, terms = self.entries(rows)
            sums[batch] = np.bincount(places, weights[terms], len(rows))
        return sums

    def holds(self, rows: Array, places: Array, terms: Array) -> Array:
        """Whether row `rows[places[n]]` has `terms[n]`."""
        unique, inverse = np.unique(rows, return_inverse=True)
        keys = np.append(packed(*self.entries(unique)), np.iinfo(np.int64).max)
        wanted = packed(inverse[places], terms)
        return np.asarray(keys[np.searchsorted(keys, wanted)] == wanted)


def shared(old: Bags, new: Bags, weights: Array, pairs: Pairs) -> Array:
    """For each pair, the weight of the terms that both have."""
    sums = np.zeros(len(pairs.old), np.float32)
    for batch in batches(len(sums)):
        some = pairs.at(batch)
        places, terms = new.entries(some.new)
        both = old.holds(some.old, places, terms)
        sums[batch] = np.bincount(places[both], weights[terms[both]], len(some.old))
    return sums


def nearest(bags: Bags, old: Array, new: Array, *, keep: int, budget: int) -> Pairs:
    """For each old page, the new pages that share most with it.

    An old page looks its terms up from the rarest on, until it has met `budget` new pages. So the work
    grows with the number of pages, and not with the number of pairs.
    """
    places, terms = bags.entries(new)
    frequency = np.bincount(terms, minlength=bags.terms.max(initial=0) + 1)
    index = Bags(np.append(0, frequency.cumsum()), new[places[np.argsort(terms, kind="stable")]])
    del places, terms
    weights = bags.rarity() ** 2
    lengths = bags.weigh(weights) ** 0.5
    found = [Pairs(old[:0], new[:0])]
    for batch in batches(len(old), 1024):
        places, terms = bags.entries(old[batch])
        order = np.argsort(packed(places, frequency[terms]), kind="stable")
        places, terms = places[order], terms[order]
        spent = np.append(0, frequency[terms].cumsum())
        affordable = spent[1:] - spent[np.searchsorted(places, places)] <= budget
        places, terms = places[affordable], terms[affordable]
        sources, met = index.entries(terms)
        keys, groups = np.unique(packed(old[batch][places[sources]], met), return_inverse=True)
        pairs = Pairs(*unpacked(keys))
        scores = np.bincount(groups, weights[terms[sources]]) / lengths[pairs.new]
        found.append(pairs.at(ranks(pairs.old, scores) < keep))
    return Pairs.of(*found)

"""Suggests where each address of an old site went on the new one.

1. Each address is taken apart (`pages`), in the light of the others on its site (`layout`). A page whose path
   survives, but for its host, case, extension or final slash, is settled at once.
2. Each other page gets a few candidates from an index of rare words, letters and images (`bags`).
3. A first round measures how alike each pair is (`likeness`), and turns that into chances (`judge`).
4. Its clear matches show the migration's habits, such as which folder went where (`habits`). A second
   round judges the best candidates again with those.
5. The chance gives the confidence, but fixed rules keep near twins from being `sure` (`verdict`).

Nothing here knows a site, reads a file of the user's or uses the network. Importing it loads numpy.
"""

from collections.abc import Callable, Iterable

from ...base.cancel import Cancel
from ..suggestion import Suggestion
from .judge import Weights, fitted, score, softmax
from .pages import Page
from .rounds import Rounds
from .verdict import verdicts

__all__ = ["Page", "Suggestion", "suggest"]


def suggest(
    old: Iterable[Page],
    new: Iterable[Page],
    *,
    rehost: Callable[[str], str] = str,
    cancel: Cancel | None = None,
    weights: tuple[Weights, Weights] | None = None,
) -> list[Suggestion]:
    """A row for each old address that `new` lacks, once `rehost` has been applied to it."""
    first, second = weights or fitted()
    rounds = Rounds(old, new, rehost, cancel or Cancel())
    pairs, measured, habits = rounds.second(first, *rounds.first())
    return verdicts(rounds, habits, pairs, softmax(pairs.old, score(second, pairs, measured)), measured)

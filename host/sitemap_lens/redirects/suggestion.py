"""One row of a suggested redirect map."""

from typing import Literal, NamedTuple

Confidence = Literal["sure", "likely", "unsure", "none"]


class Suggestion(NamedTuple):
    old: str
    to: str | None
    confidence: Confidence
    reason: str
    candidates: tuple[str, ...]  # the best first

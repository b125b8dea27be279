"""Every file met, its state, and the order in which an index lists them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from ..base.messages import counted
from ..base.terms import Kind, State
from ..parse.notes import REPAIRS, Note
from ..parse.parsed import Parsed
from ..store.parts import Part

Progress = Literal["listed", "waiting", "loading"]
GAPS: tuple[State, ...] = ("truncated", "failed", "skipped")


@dataclass(eq=False)
class File:
    id: int
    url: str
    depth: int = 0  # how many indexes lead to it
    state: State | Progress = "listed"
    reason: str | None = None
    cause: str | None = None
    blocked_host: str | None = None
    http_status: int | None = None
    final_url: str | None = None  # None for a local file
    fetched_at: datetime | None = None
    via_browser: bool = False
    body: Path | None = None  # the bytes as they came
    parsed: Parsed | None = None
    pages: Part | None = None
    listing: Part | None = None
    children: list["File"] = field(default_factory=list)  # one for each row of the listing
    same_as: "File | None" = None  # a redirect led both to one address
    hidden: bool = False  # left out by the user, or standing in for a robots.txt that does not exist

    @property
    def kind(self) -> Kind | None:
        return self.parsed.kind if self.parsed else None

    @property
    def entries(self) -> int:
        return self.parsed.rows + len(self.parsed.children) if self.parsed and not self.same_as else 0

    @property
    def repairs(self) -> list[Note]:
        notes = self.parsed.notes.items if self.parsed else []
        return sorted((note for note in notes if note.code in REPAIRS), key=lambda note: note.line)


def in_order(root: File) -> list[File]:
    """Depth first, each file where it is first listed: the same order however the files arrived."""
    seen: dict[File, None] = {}
    stack = [root]
    while stack:
        file = stack.pop()
        if file not in seen:
            seen[file] = None
            stack += reversed([file.same_as] if file.same_as else file.children)
    return [file for file in seen if not file.hidden]


def count_pages(files: Iterable[File]) -> int:
    return sum(file.pages.rows for file in files if file.pages and not file.same_as)


def summary(files: Iterable[File]) -> str:
    """“41 of 43 files read: 1 truncated, 1 refused”."""
    words = {"listed": "not loaded", "waiting": "still loading", "loading": "still loading"}
    causes = {
        "refused": "refused",
        "challenge": "refused",
        "not-found": "not found",
        "cancelled": "cancelled",
    }
    states = Counter(
        words.get(file.state) or (file.state != "truncated" and causes.get(file.cause or "")) or file.state
        for file in files
    )
    total, read = states.total(), states.pop("read", 0) + states.pop("repaired", 0)
    gaps = ", ".join(f"{number:,} {word}" for word, number in states.items())
    return f"{read:,} of {counted(total, 'file')} read" + (f": {gaps}" if gaps else "")

"""What a rule is, and what it may look at."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..base.messages import Message
from ..base.terms import Severity
from ..loading.files import File
from ..net.address import Address
from ..parse.notes import Code
from ..store.findings import Selection, Tables, cell, row_id


class Found(NamedTuple):
    """A finding made in Python. It has a line, or a row and a place in it (see `parse.xml.locate`)."""

    file: File
    message: str
    line: int | None = None
    row: int | None = None
    place: str | None = None
    loc: str | None = None


@dataclass(frozen=True)
class Robots:
    file: File
    address: Address
    text: str
    sitemaps: frozenset[str]


@dataclass
class Context:
    tables: Tables
    files: list[File]  # in order; a row's `rank` is its file's place here
    owns: Callable[[Address], bool]
    robots: Robots | None

    def having(self, feature: str) -> bool:
        return any(file.parsed and feature in file.parsed.features for file in self.files)

    def noted(self, *codes: Code) -> Iterator[Found]:
        """What the parser noticed while it read."""
        for file in self.files:
            for note in file.parsed.notes.items if file.parsed else ():
                if note.code in codes:
                    known = file.pages and note.row is not None and note.row < file.pages.rows
                    row = row_id(file.pages, note.row or 0) if file.pages and known else None
                    yield Found(file, note.message, note.line, row)


Finder = Callable[[Context], Iterable[Found | Selection]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    source: str  # letters of SOURCES
    find: Finder

    @property
    def title(self) -> Message:
        return Message(f"audit.{self.id}-title")

    @property
    def fix(self) -> Message:
        return Message(f"audit.{self.id}-fix")


SOURCES = {
    "P": "the sitemaps.org protocol",
    "G": "Google Search Central",
    "R": "RFC 9309",
    "S": "Search Console's list of errors",
    "H": "our own heuristic",
}


def rule(severity: Severity, source: str) -> Callable[[Finder], Rule]:
    """The rule's id is the function's name with hyphens. Its title and fix stand in messages.json."""
    return lambda find: Rule(find.__name__.replace("_", "-"), severity, source, find)


def quoted(column: str) -> str:
    """A value from the file, short enough for a message."""
    return cell(f"left({column}, 200)")

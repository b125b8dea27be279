"""Finds the line of a row's element, on demand, so that loading pays nothing for line numbers."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from . import sniff
from .notes import Notes
from .pieces import Document
from .sections import flatten
from .walk import Element, Entry, image_loc, line_of, name_of


def open_document(text: bytes) -> Document | None:
    flattened = flatten(text, Notes())
    root = sniff.find_root(flattened)
    return Document(flattened, root, Notes()) if root else None


def locate(text: bytes, piece_rows: list[int], places: Iterable[tuple[int, str]]) -> Iterator[int]:
    """The line of each (row, place) of an XML file, given in row order.

    A place is a field (`lastmod`), an item by number (`link 2`), or an item's child (`video 0 rating`).
    """
    document = open_document(text)
    if document is None:
        yield from (1 for _ in places)
        return
    pieces = list(document.pieces())
    firsts = [0, *accumulate(piece_rows)]
    rows: list[Entry] = []
    first = after = line = 0
    for row, place in places:
        if not first <= row < after:
            index = bisect_right(firsts, row) - 1
            first, after = firsts[index], firsts[index + 1]
            rows = [entry for entry in document.entries(pieces[index]) if entry.loc and entry.name == "url"]
            line = document.lines.at(pieces[index].start)
        yield line + line_of(_element(rows[min(row - first, len(rows) - 1)], place)) - 1


def _element(entry: Entry, place: str) -> Element:
    if place in entry.fields:
        return entry.fields[place]
    name, number, child, *_ = [*place.split(), "", ""]
    items = [item for item in entry.items.get(name, []) if name != "image" or image_loc(item)]
    if not number or int(number) >= len(items):
        return entry.fields["loc"]
    item = items[int(number)]
    return next((element for element in item.iter() if name_of(element) == child.replace("_", "")), item)

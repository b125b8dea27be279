"""JSON and JSON Lines: our own exports, or any list of objects with an address.

Values are decoded one at a time, so that each has its line and a cut file keeps its whole rows.
"""

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from ...base.messages import Message, clipped
from ..notes import Notes
from ..vocabulary import FIELDS
from .records import ABSOLUTE, Record, Table, columns_in, storable

_START = re.compile(
    rb'(?:\s*+(?:```|//)[^\n]*+)*+\s*(?:(\[)|\{\s*"(?:urls|rows|data|items)"\s*:\s*(\[)|(?=\{))'
)
_BETWEEN = re.compile(r"[\s,]*")
_EXTENSIONS = ("images", "alternates", "videos", "news")
# Numbers stay as they were written.
_DECODER = json.JSONDecoder(strict=False, parse_float=str, parse_int=str, parse_constant=str)


def read_json(data: bytes, notes: Notes) -> Table | None:
    start = _START.match(data)
    if not start:
        return None
    is_array, trial = start.lastindex is not None, Notes()
    text, position = data.decode(errors="replace"), len(start[0].decode(errors="replace"))
    first = next(_values(text, position, is_array, trial), None)
    if first is None:
        return Table(iter(()), set()) if is_array and not trial.items else None
    # A server's error may be one object that names a `url`, so a lone object must have `loc`.
    names = _names(tuple(first[1])) if isinstance(first[1], dict) else {}
    listed = bool(names) if is_array else names.get("loc", "").lower() == "loc"
    if not listed and not (is_array and isinstance(first[1], str) and ABSOLUTE.match(first[1])):
        return None
    return from_objects(_values(text, position, is_array, notes), notes)


def _values(text: str, position: int, is_array: bool, notes: Notes) -> Iterator[tuple[int, Any]]:
    line, counted = 1, 0
    while True:
        position = between.end() if (between := _BETWEEN.match(text, position)) else position
        line, counted = line + text.count("\n", counted, position), position
        if is_array and text.startswith("]", position):
            if not (following := re.compile(r"\]\s*\[").match(text, position)):
                return
            position = following.end()
            continue
        if not is_array and (position == len(text) or text.startswith("```", position)):
            return
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError):
            notes.add(line, "cut", Message("parse.tables.json-cut"))
            return
        yield line, value


@lru_cache(maxsize=64)
def _names(keys: tuple[str, ...]) -> dict[str, str]:
    """The key of each field."""
    columns = columns_in(keys) or {}
    found = {name: keys[at] for name, at in columns.items()}
    return found | {key.lower(): key for key in keys if found and key.lower() in _EXTENSIONS}


def _text(value: object) -> str:
    return storable(str(value)) if isinstance(value, str | int | float) else ""


def _details(item: dict[str, Any]) -> dict[str, object]:
    return {
        storable(name): [_text(each) for each in value] if value and isinstance(value, list) else _text(value)
        for name, value in item.items()
    }


def _extensions(images: Any, alternates: Any, videos: Any, news: Any) -> dict[str, Any]:
    def objects(value: Any) -> list[dict[str, Any]]:
        return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []

    listed = images if isinstance(images, list) else []
    locs = (_text(image.get("loc") if isinstance(image, dict) else image) for image in listed)
    return {
        "images": [[loc] for loc in locs if loc],
        "alternates": [
            (_text(link.get("hreflang")), _text(link.get("href"))) for link in objects(alternates)
        ],
        "videos": [_details(video) for video in objects(videos)],
        "news": _details(news) if isinstance(news, dict) else None,
    }


def from_objects(values: Iterable[tuple[int, Any]], notes: Notes) -> Table:
    carries: set[str] = set()

    def records() -> Iterator[Record]:
        for line, value in values:
            row = value if isinstance(value, dict) else {"loc": value}
            names = _names(tuple(row))
            carries.update(names)
            cells = [row.get(names.get(name)) for name in itertools.chain(FIELDS, ["sitemap"], _EXTENSIONS)]
            *fields, sitemap = map(_text, cells[:5])
            if fields[0]:
                extensions = _extensions(*cells[5:]) if any(cells[5:]) else {}
                yield Record(line, fields, {"sitemap": sitemap, **extensions})
            else:
                notes.add(line, "ignored", clipped(json.dumps(value, default=str)))

    return Table(records(), carries)

"""The quick path: reads a piece by the shapes of its entries, with no tree.

A generator writes all its entries from a few templates. An entry's *skeleton* is its markup with a hole
for each text and attribute value. When a skeleton is first met, numbered marks are put in its holes, and
that sample is parsed strictly and walked like any entry. Where the marks come out is the *shape*: a
template for the row. So what a tag means is decided in one place, the walk, and an entry of a known shape
costs only its values. A shape that the walk has any remark on is refused, and its piece is left to the walk.

Splitting a piece into skeletons and values works for any mix of shapes. A shape that has filled a whole
piece also gets a regular expression, which finds the same values in half the time.

Samples are parsed by expat, which comes with Python, so that a sound file never waits for lxml to load.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import cast
from xml.etree import ElementTree

from ..notes import Notes
from ..rows import COLUMNS, FIELD, Batch
from .entries import Element, read_entries
from .values import ATTRIBUTE, IN_JSON, UNTRIMMED, UNUSED, row_values

BLANK = re.compile(rb"(?:[ \t\r\n]++|<!--\n*+-->)*+")  # what a flattened text may have between tags
_SPACE = b" \t\r\n"
# In a skeleton, a text's hole is a zero byte and an attribute's is an empty pair of quotes. A namespace
# is markup, not a value, so another byte stands for its quotes.
_TEXT_HOLE, _NAMESPACE_QUOTE = b"\0", b"\1"
_HOLE = re.compile(rb"""(\0|""|'')""")
_TEXT = re.compile(rb">[ \t\r\n]*+([^<]++)")
_NAMESPACE = re.compile(rb"""(xmlns(?::\w++)?=)(["'])(https?://[\w.-]++(?:/[\w./-]*+)?)\2""")
# Only markup on which all parsers agree, with text nowhere but in an element that has no children.
_PLAIN_SKELETON = re.compile(
    rb"""(?: [ \t\r\n]++ | <!--\n*+--> | </[\w:.-]++[ \t\r\n]*+>
      | <[\w:.-]{1,99}+ (?: [ \t\r\n]++ (?: xmlns[\w:]*+=\x01[^\x01]++\x01
                                        | (?:xml:lang|(?!xml)[\w:.-]{1,99}+)=(?:""|'') ) )*+
        [ \t\r\n]*+ (?: /> | >(?:\0(?=</))? ) )*+""",
    re.X,
)
# Padded, to show whether the walk trims the value.
_MARK, _MARKED = b" ~%d~ ", re.compile(rb"( ?)~(\d+)~ ?")
_JSON_COLUMNS = (COLUMNS.index("videos"), COLUMNS.index("news"))
_MAX_DEPTH = 8
_MAX_PIECE_BYTES = _MAX_LEARNT_BYTES = 4 << 20


class _Sample(ElementTree.Element):
    """What the walk asks of lxml's elements only when it has a remark to make."""

    sourceline = 1

    def getprevious(self) -> None:
        return None


class Shape:
    """Holes are numbered texts first, then attributes. `order` lists them as the template takes them."""

    def __init__(self, skeleton: bytes, numbers: Sequence[int], sample: Batch) -> None:
        self._skeleton, self._numbers = skeleton, numbers
        self.texts = skeleton.count(_TEXT_HOLE)
        self.attributes = len(numbers) - self.texts
        self.features = sample.features
        self.fills_pieces = False
        kinds = {
            int(mark[2]): UNTRIMMED * bool(mark[1]) | IN_JSON * (column in _JSON_COLUMNS)
            for column, cell in enumerate(sample.data.split(FIELD.encode()))
            for mark in _MARKED.finditer(cell)
        }
        # A value that no row holds is written with no width, since it must be well-formed all the same.
        unused = sorted(set(numbers) - set(kinds))
        self.template = _MARKED.sub(b"%b", sample.data) + b"%.0b" * len(unused)
        self.order = [*kinds, *unused]
        self.kinds = bytes(kinds.get(hole, UNUSED) | ATTRIBUTE * (hole >= self.texts) for hole in self.order)
        self.arrange: Callable[[list[bytes]], Sequence[bytes]] = (
            tuple if self.order == sorted(self.order) else itemgetter(*self.order)
        )

    @cached_property
    def _pattern(self) -> re.Pattern[bytes]:
        groups = {_TEXT_HOLE: rb"([^<]++)", b'""': rb'"([^"]++)"', b"''": rb"'([^']++)'"}
        parts = _HOLE.split(self._skeleton)
        source = b"".join(groups.get(part) or re.escape(part) for part in parts)
        return re.compile(source.replace(_NAMESPACE_QUOTE, b'"') + rb"[ \t\r\n]*+")

    def read(self, piece: bytes) -> Batch | None:
        """None unless every entry of the piece has this shape."""
        found, width = self._pattern.split(piece), len(self.order)
        if any(found[:: width + 1]):
            return None
        rows, groups = len(found) // (width + 1), {hole: at for at, hole in enumerate(self._numbers, 1)}
        values = [b""] * (rows * width)
        for place, hole in enumerate(self.order):
            values[place::width] = found[groups[hole] :: width + 1]
        return _batch(self.template * rows, values, self.kinds * rows, Batch(b"", rows, {*self.features}))


class _Shapes(dict[bytes, Shape | None]):
    """By skeleton, less its end tag. None stands for one that is refused."""

    def __init__(self, start: bytes, end_tag: bytes) -> None:
        self._start, self._end_tag, self._size = start, end_tag, 0

    def __missing__(self, skeleton: bytes) -> Shape | None:
        if self._size > _MAX_LEARNT_BYTES:
            self.clear()
            self._size = 0
        self._size += len(skeleton)
        bare = skeleton.lstrip(_SPACE)
        shape = self[skeleton] = self[bare] if bare != skeleton else self._learn(bare + self._end_tag)
        return shape

    def _learn(self, skeleton: bytes) -> Shape | None:
        if not _PLAIN_SKELETON.fullmatch(skeleton):
            return None
        parts = _HOLE.split(skeleton)
        holes = parts[1::2]
        ranked = sorted(range(len(holes)), key=lambda at: holes[at] != _TEXT_HOLE)
        numbers = sorted(range(len(holes)), key=ranked.__getitem__)
        parts[1::2] = [hole[1:] + _MARK % n + hole[1:] for hole, n in zip(holes, numbers, strict=True)]
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(element_factory=_Sample))
        try:
            parser.feed(self._start + b"".join(parts).replace(_NAMESPACE_QUOTE, b'"') + b"</piece>")
            root = parser.close()
        except ElementTree.ParseError:
            return None
        texts = holes.count(_TEXT_HOLE)
        may_be_deep = skeleton.count(b"</") - texts >= _MAX_DEPTH - 1
        if len(root) != 1 or (may_be_deep and root.find("/".join("*" * _MAX_DEPTH)) is not None):
            return None
        sample = read_entries(cast(Element, root), "url", Notes())
        marks = _MARKED.findall(sample.data)
        if sample.rows != 1 or sample.notes.items or len({number for _, number in marks}) != len(marks):
            return None
        # Texts that the walk runs together keep their padding, and so does the white space between them.
        if b" " in _MARKED.sub(lambda mark: b"" if int(mark[2]) >= texts else mark[0], sample.data):
            return None
        return Shape(skeleton, numbers, sample)

    def read(self, piece: bytes) -> Batch | None:
        first = _split(piece[: max(piece.find(self._end_tag), 0)])
        usual = self[first[0]] if first and first[0] else None
        if usual and usual.fills_pieces and (batch := usual.read(piece)):
            return batch
        if not (split := _split(piece)):
            return None
        markup, texts, attributes = split
        *skeletons, rest = markup.split(self._end_tag)
        if not BLANK.fullmatch(rest):
            return None
        shapes: list[Shape] = []
        values: list[bytes] = []
        text = attribute = 0
        for skeleton in skeletons:
            if not (shape := self[skeleton]):
                return None
            shapes.append(shape)
            holes = texts[text : (text := text + shape.texts)]
            if shape.attributes:
                holes += attributes[attribute : (attribute := attribute + shape.attributes)]
            values += shape.arrange(holes)
        distinct = set(shapes)
        if usual:
            usual.fills_pieces = len(distinct) == 1 and len(shapes) > 4
        batch = Batch(b"", len(shapes), {feature for shape in distinct for feature in shape.features})
        template, kinds = b"".join([s.template for s in shapes]), b"".join([s.kinds for s in shapes])
        return _batch(template, values, kinds, batch)


# The files of one site share their shapes.
_shapes_under = lru_cache(maxsize=4)(_Shapes)


def read_by_shapes(piece: bytes, start: bytes, end_tag: bytes) -> Batch | None:
    """`start` is the tag that declares the file's prefixes, and `end_tag` an entry's."""
    # Our own stand-ins, and the two controls that Python would trim as white space.
    if len(piece) > _MAX_PIECE_BYTES or any(control in piece for control in b"\0\1\v\f"):
        return None
    return _shapes_under(start, end_tag).read(piece.lstrip(_SPACE))


def _split(piece: bytes) -> tuple[bytes, list[bytes], list[bytes]] | None:
    """The markup with its holes, the texts, and the attribute values."""
    parts = _TEXT.split(piece)
    markup, texts = (b">" + _TEXT_HOLE).join(parts[::2]), parts[1::2]
    if b"=" not in markup:
        return markup, texts, []
    if b"xmlns" in markup:
        markup = _NAMESPACE.sub(lambda found: _NAMESPACE_QUOTE.join((found[1], found[3], b"")), markup)
    quote = b'"' if b'"' in markup else b"'"
    parts = markup.split(quote)
    return ((quote * 2).join(parts[::2]), texts, parts[1::2]) if len(parts) % 2 else None


def _batch(template: bytes, written: list[bytes], kinds: bytes, batch: Batch) -> Batch | None:
    if (values := row_values(written, kinds, batch.features)) is None:
        return None
    batch.data = template % tuple(values)
    return batch

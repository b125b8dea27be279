"""A header and rows of text, whatever file they came from.

Headings come in every language, so the header is found by its shape. Of the rows that stand before the
addresses begin, it is the one with the most words: titles, comments and totals have fewer.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

Row = tuple[int, list[str]]  # a line number and its cells

SAMPLE = 200  # rows that are looked at to tell a table's layout
_HEADER_WITHIN = 50  # rows that are not empty
ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{1,20}://\S")
# A path, or an address without its scheme.
PARTIAL = re.compile(r"(?:/(?![/*]+$)|[\w-]++(?:\.[\w-]++)+(?::\d+)?(?:/|$))[^\s<>]*$")
# Stricter, as it must tell a column of addresses from one of numbers, dates or file names.
ADDRESS = re.compile(r"https?://\S|/(?![\s*])|www\.\S+$|[\w.-]+\.[^\W\d_]{2,}(?::\d+)?/\S*$", re.I)
# From the surest heading of the address column to the least sure.
ADDRESS_HEADINGS = (
    {"loc"},
    {"url", "urls", "address", "addresses", "pageurl", "toppages"}
    | {"adresse", "dirección", "indirizzo", "endereço", "adres", "адрес", "网址", "アドレス"},
    {"from", "fromurl", "redirectfrom", "oldurl"},
    {"link", "links", "page", "pages", "location"},
)
_KNOWN_HEADINGS = set().union(*ADDRESS_HEADINGS)
_WORD = re.compile(r"(?!\()[\W\d_]*[^\W\d_]")  # Analytics writes “(not set)” for an empty cell
_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_QUOTED_OR_FORMULA = re.compile(
    r"""'([=+@\t\r-].*)|=(?:HYPERLINK\()?"((?:[^"]|"")*)"(?:[,;].*|\))?""", re.S | re.I
)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def storable(text: str) -> str:
    return (text if text.isprintable() else _UNSTORABLE.sub("", text)).strip()


def clean(cell: str) -> str:
    """Trimmed, without the quote that keeps a spreadsheet from running it or a formula that only wraps it."""
    cell = cell.strip() if cell.isprintable() else storable(cell)
    if cell[:1] in "'=" and (found := _QUOTED_OR_FORMULA.fullmatch(cell)):
        return found[1] or found[2].replace('""', '"')
    return cell


def has_address(cells: Iterable[str]) -> bool:
    return any(ADDRESS.match(clean(cell)) for cell in cells)


def names_addresses(cells: Iterable[str]) -> bool:
    return any(heading_key(cell) in _KNOWN_HEADINGS for cell in cells if len(cell) < 40)


@dataclass
class Table:
    header: list[str]  # empty headings if there is none; that of JSON grows as further keys are met
    sample: list[Row]  # the first rows
    rest: Iterator[Row]
    above: list[Row] = field(default_factory=list)  # titles and comments
    name: str = ""  # of its sheet, or of its file in a zip
    delimited: bool = False  # so a stray delimiter may have shifted a row's cells

    def rows(self) -> Iterator[Row]:
        """The cells as written. They can be read once."""
        repeated = self.header if any(self.header) else None
        return (row for row in itertools.chain(self.sample, self.rest) if row[1] != repeated)

    def pick(self, *columns: int | None) -> Iterator[Row]:
        """The clean cells of these columns."""
        for line, cells in self.rows():
            yield line, [clean(cells[at]) if at is not None and at < len(cells) else "" for at in columns]

    def column(self, *headings: str) -> int | None:
        """The place of the first of these headings that it has, in any case and spacing."""
        keys = list(map(heading_key, self.header))
        return next((keys.index(key) for key in map(heading_key, headings) if key in keys), None)

    def values(self, column: int) -> list[str]:
        """The sample's cells of a column, without the empty ones."""
        return list(filter(None, (clean(cells[column]) for _, cells in self.sample if column < len(cells))))

    def address_columns(self) -> list[int]:
        """Those that hold mostly addresses or paths."""

        def holds_addresses(column: int) -> bool:
            values = [value for value in self.values(column) if not value.startswith(("#", "("))]
            return 2 * sum(bool(ADDRESS.match(value)) for value in values) > len(values)

        return list(filter(holds_addresses, range(len(self.header))))


def table_of(rows: Iterable[Row], name: str = "") -> Table:
    filled = (row for row in rows if "".join(row[1]).strip())
    top = list(itertools.islice(filled, SAMPLE))
    at = _header_row([cells for _, cells in top])
    if at is not None:
        return Table(list(map(storable, top[at][1])), top[at + 1 :], filled, top[:at], name)
    start = next((at for at, (_, cells) in enumerate(top) if has_address(cells)), 0)
    width = max((len(cells) for _, cells in top[start:]), default=0)
    return Table([""] * width, top[start:], filled, top[:start], name)


def _header_row(rows: Sequence[Sequence[str]]) -> int | None:
    with_address = [at for at, cells in enumerate(rows) if has_address(cells)]
    width = max((sum(map(bool, rows[at])) for at in with_address), default=1)
    ranks = []
    for at, cells in enumerate(rows[:_HEADER_WITHIN]):
        earlier = sum(other < at for other in with_address)
        if at in with_address or (earlier and (earlier > 2 or 2 * earlier >= len(with_address))):
            continue
        words, named = sum(bool(_WORD.match(cell)) for cell in cells), names_addresses(cells)
        is_comment = bool(re.match(r"\s*#.*\w", cells[0]))
        if is_comment and not (named and words == width):
            continue
        # A title may name the site, but more often a row below an address is one that lacks its own.
        if earlier and not named and words <= max(sum(map(bool, rows[up])) for up in with_address[:earlier]):
            continue
        if named or words > 1 or (words and width == 1):
            ranks.append(
                (not is_comment, named and words > 1, words, named, -earlier, at if with_address else -at, at)
            )
    return max(ranks)[-1] if ranks else None

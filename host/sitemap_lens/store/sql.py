"""Writing values into SQL. Text only ever enters a query through `literal`."""

from collections.abc import Iterable

from ..parse.rows import ITEM, PART


def literal(text: object) -> str:
    safe = str(text).encode(errors="replace").decode().replace("'", "''")
    return "('" + safe.replace("\0", "' || chr(0) || '") + "')" if "\0" in safe else f"'{safe}'"


def texts(values: Iterable[object]) -> str:
    """A list of texts. DuckDB parses one long literal far sooner than many short ones."""
    joined = "".join(ITEM + str(value).replace(ITEM, "\ufffd") for value in values)
    return f"string_split({literal(joined)}, chr({ord(ITEM)}))[2:]"


def numbers(values: Iterable[int]) -> str:
    return f"({texts(values)}::BIGINT[])"


def items(column: str) -> str:
    """The images or alternates in a column, each as a list of its parts."""
    listed = f"string_split(coalesce({column}, ''), chr({ord(ITEM)}))[2:]"
    return f"list_transform({listed}, lambda item: string_split(item, chr({ord(PART)})))"


def count(column: str) -> str:
    if column == "videos":
        return "coalesce(json_array_length(videos), 0)"
    return f"coalesce(strlen({column}) - strlen(replace({column}, chr({ord(ITEM)}), '')), 0)"


def digest(text: str) -> str:
    """For taking equal digests as equal texts. Under `hash`, texts that differ in a few places collide."""
    return f"md5_number({text})::UUID"


def priority(column: str) -> str:
    number = r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?"
    value = f"TRY_CAST(replace({column}, ',', '.') AS DOUBLE)"
    return f"CASE WHEN regexp_full_match({column}, '{number}') THEN {value} END"


PRIORITY = priority("priority")
ORIGIN = "regexp_extract(loc, '^[A-Za-z][A-Za-z0-9+.-]*://[^/?#]*')"
# The address without its scheme, query and fragment: what sections are made of.
PATH = "regexp_extract(loc, '^(?:[A-Za-z][A-Za-z0-9+.-]*://)?([^?#]*)', 1)"

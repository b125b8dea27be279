"""Any file's tables: the way in for coverage lists and redirect maps."""

from .. import sniff
from ..encoding import to_utf8
from ..notes import Notes
from ..unzip import unzip
from .archives import read_archive
from .delimited import read_delimited
from .objects import json_values, table_of_objects
from .table import Table


def read_tables(data: bytes, notes: Notes, *, pairs: bool = True) -> list[Table]:
    """One for each sheet or zipped file; none for a text that is no table. `pairs` suits a redirect map."""
    data, cut = unzip(data, notes)
    if cut:
        data = data[: data.rfind(b"\n") + 1]
        notes.add(data.count(b"\n") + 1, "cut", cut)
    tables = read_archive(data, notes)
    if not tables:
        sniff.refuse_binary(data)
        text = to_utf8(data, notes)[0]
        values = json_values(text, notes)
        table = read_delimited(text, notes, pairs=pairs) if values is None else table_of_objects(values)
        tables = [table] if table else []
    notes.excuse("encoding")
    return tables

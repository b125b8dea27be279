"""Parquet: the JSON format's values, typed, with the date also as a day and an instant."""

from ..store.cells import rows_and_cells
from ..store.sql import bind
from .job import Files, Job

_TYPES = {"images": "TEXT[]", "alternates": "STRUCT(hreflang TEXT, href TEXT)[]"}


def write(job: Job) -> Files:
    view, path = job.view, job.new_path("parquet")
    ordered = f"FROM {view.shown(job.cancel)} ORDER BY {view.query.order()}"
    ((selection, _),), cells = rows_and_cells(view, job.items, job.cancel, [(ordered, True)])
    columns = []
    for cell in cells:
        # A column has one type, so a status is always its text.
        value = cell.text if cell.name == "status" or job.items else cell.json
        columns.append(f"({value})::{_TYPES[cell.name]}" if cell.name in _TYPES else f"({value})")
        columns[-1] += f' AS "{cell.name}"'
        if cell.name == "lastmod":
            columns += ["day AS lastmod_date", "instant::TIMESTAMPTZ AS lastmod_utc"]
    select = f"SELECT {', '.join(columns)} {selection}"
    copy = f"COPY ({select}) TO {bind(path)} (FORMAT parquet, COMPRESSION zstd)"
    job.rows = view.database.query(copy, job.cancel)[0][0]
    return {f"{job.name}.parquet": path}

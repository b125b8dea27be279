"""Parquet: the JSON format's values, typed, with the date also as a day and an instant."""

from ..store.stream import write_parquet
from .job import Files, Job


def write(job: Job) -> Files:
    path = job.new_path("parquet")
    job.rows = write_parquet(job.view, job.items, path, job.cancel)
    return {f"{job.name}.parquet": path}

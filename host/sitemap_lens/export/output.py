"""Any view in any format, to a file or as chunks. A button and the command go through here."""

import importlib
from collections.abc import Iterator
from pathlib import Path

from ..base.errors import UsageError
from ..base.files import chunks_of, write_whole
from ..store.lines import FORMATS, check_format
from ..store.stream import export_view
from .job import Files, Job

# Each module has `write(job) -> Files`, and is imported only when it is needed.
_WRITERS = {"xlsx": "workbook", "parquet": "parquet", "xml": "xml"}


class Output:
    def __init__(self, job: Job, format: str, *, bom: bool = True) -> None:
        check_format(format)
        self.job, self.suffix = job, format
        self._format, self._bom = format, bom

    def _files(self) -> Files:
        files: Files = importlib.import_module(f".{_WRITERS[self._format]}", __package__).write(self.job)
        return files

    def chunks(self, *, may_zip: bool = False) -> Iterator[bytes]:
        """With `may_zip`, several files come as one archive, and `suffix` says so."""
        job = self.job
        if self._format in FORMATS:
            export = export_view(job.view, self._format, job.cancel, bom=self._bom, items=job.items)
            for chunk in export:
                job.rows = export.rows
                yield chunk
            return
        files = self._files()
        paths = list(files.values())
        try:
            if len(files) > 1 and not may_zip:
                raise UsageError(
                    "These rows need several sitemaps and an index. Name a file to write, with -o."
                )
            if len(files) > 1:
                import zipfile

                paths.append(job.new_path(suffix := "zip"))
                with zipfile.ZipFile(paths[-1], "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                    for name, path in files.items():
                        job.cancel.check()
                        archive.write(path, name)
                self.suffix = suffix
            yield from chunks_of(paths[-1])
        finally:
            for path in paths:
                path.unlink()

    def write(self, target: Path) -> None:
        """Further files go beside `target`, which is written last."""
        workspace = self.job.view.database.workspace
        if self._format in FORMATS:
            write_whole(target, self.chunks(), workspace)
            return
        self.job.name = target.stem
        files = list(self._files().items())
        for number, (name, path) in enumerate(files, 1):
            write_whole(
                target if number == len(files) else target.with_name(name), chunks_of(path), workspace
            )
            path.unlink()

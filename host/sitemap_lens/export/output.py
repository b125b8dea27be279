"""Any view in any format, to a file or as chunks."""

import importlib
from collections.abc import Iterator
from pathlib import Path

from ..base.errors import UsageError
from ..base.files import chunks_of, write_whole
from ..base.messages import Message
from ..store.stream import lines_of
from .formats import format_named
from .job import Files, Job


class Output:
    def __init__(self, job: Job, format: str, *, bom: bool = True) -> None:
        self.job, self.suffix = job, format
        self._writer, self._bom = format_named(format, job.view.table.kind).writer, bom

    def _files(self) -> Files:
        files: Files = importlib.import_module(f".{self._writer}", __package__).write(self.job)
        return files

    def chunks(self, *, may_zip: bool = False) -> Iterator[bytes]:
        """With `may_zip`, several files come as one archive, and `suffix` says so."""
        job = self.job
        if not isinstance(self._writer, str):
            lines = lines_of(job.view, self._writer, job.cancel, self._bom, job.items)
            for chunk in lines:
                job.rows = lines.rows
                yield chunk
            return
        files = self._files()
        paths = list(files.values())
        try:
            if len(files) > 1 and not may_zip:
                raise UsageError(Message("export.several-files"))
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
        if not isinstance(self._writer, str):
            write_whole(target, self.chunks(), workspace)
            return
        self.job.name = target.stem
        files = list(self._files().items())
        for number, (name, path) in enumerate(files, 1):
            write_whole(
                target if number == len(files) else target.with_name(name), chunks_of(path), workspace
            )
            path.unlink()

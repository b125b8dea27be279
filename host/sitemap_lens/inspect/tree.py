"""XPath and conversion, each run in a process of its own so that it can be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ..base.cancel import Cancel
from ..base.errors import SitemapError
from ..base.files import chunks_of
from ..base.messages import Message, joined
from ..base.results import Matches
from ..base.workspace import Workspace
from ..loading.files import File
from ..loading.workers import Result, Worker, WorkerLost, can_start
from .worker import find, write_json


def _on_tree(file: File, job: Callable[[Path, Any], Result], argument: object, cancel: Cancel) -> Result:
    if file.body is None or file.hidden:
        raise SitemapError(joined(Message("loading.no-tree", url=file.url), file.reason))
    if not can_start():
        return job(file.body, argument)
    try:
        with closing(Worker()) as worker:
            return worker.call(cancel, job, file.body, argument)
    except (WorkerLost, MemoryError) as error:
        raise SitemapError(Message("loading.tree-failed")) from error


def xpath(file: File, expression: str, cancel: Cancel) -> Matches:
    return _on_tree(file, find, expression, cancel)


def convert(file: File, workspace: Workspace, cancel: Cancel) -> Iterator[bytes]:
    output = workspace.new_path("json")
    try:
        _on_tree(file, write_json, output, cancel)
        yield from chunks_of(output)
    finally:
        output.unlink(missing_ok=True)

"""XPath and conversion, each run in a process of its own so that it can be cancelled."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..base.cancel import Cancel
from ..base.errors import SitemapError, UsageError
from ..base.files import chunks_of
from ..base.results import Match, Matches
from ..base.workspace import Workspace
from ..loading.files import File

# The worker finds the package where this process did, and nowhere else.
_START = "import sys; sys.path[:] = sys.argv[1:]; from sitemap_lens.inspect.worker import main; main()"


@contextmanager
def _work(file: File, expression: str | None, workspace: Workspace, cancel: Cancel) -> Iterator[Path]:
    if file.body is None or file.hidden:
        raise SitemapError(f"{file.url} was not read, so it has no XML tree. {file.reason or ''}")
    output = workspace.new_path("json")
    job = {"body": str(file.body), "output": str(output), "expression": expression}
    command = [sys.executable, "-I", "-c", _START, *filter(None, sys.path)]
    pipe = subprocess.PIPE
    try:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as worker:
            assert worker.stdin and worker.stdout
            try:
                with cancel.calling(worker.kill):
                    worker.stdin.write(json.dumps(job).encode() + b"\n")
                    worker.stdin.flush()
                    reply = worker.stdout.read()
            finally:
                worker.kill()
        cancel.check()
        outcome = json.loads(
            reply or b'{"error": "The XML tree could not be built; memory may have run out."}'
        )
        if outcome:
            raise (UsageError if outcome.get("usage") else SitemapError)(outcome["error"])
        yield output
    finally:
        output.unlink(missing_ok=True)


def xpath(file: File, expression: str, workspace: Workspace, cancel: Cancel) -> Matches:
    with _work(file, expression, workspace, cancel) as output:
        found, hint, suggestion = json.loads(output.read_bytes())
    return Matches([Match(line, text) for line, text in found], hint, suggestion)


def convert(file: File, workspace: Workspace, cancel: Cancel) -> Iterator[bytes]:
    with _work(file, None, workspace, cancel) as output:
        yield from chunks_of(output)

"""Runs a function in another process: to use another core, or to be able to end it.

`multiprocessing` will not do. Where it spawns, it runs the user's script again unless that has a
`__main__` guard, and forking is unsafe beside threads. A worker is therefore a fresh interpreter that
imports only what its jobs name. Jobs and results cross its pipes as pickles, and large data as files.
A `Message` is pickled as its code, so it is worded for the parent's way in.
"""

import gc
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar, cast

from ..base.cancel import Cancel

Result = TypeVar("Result")
_FLAG = "--sitemap-lens-worker"
# The worker finds the package where this process did, and nowhere else.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_bundle_serves = False


class WorkerLost(Exception):
    """The process could not be started, or ended without an answer."""


def serve_if_asked() -> None:
    """A bundle has no interpreter to start, so it starts itself. Its entry calls this first."""
    global _bundle_serves
    _bundle_serves = True
    if sys.argv[1:] == [_FLAG]:
        serve()


def can_start() -> bool:
    """Not inside someone else's program, where `sys.executable` would open that program again."""
    if getattr(sys, "frozen", False):
        return _bundle_serves
    return os.path.basename(sys.executable or "").lower().startswith(("python", "pypy"))


class Worker:
    """Does one job at a time."""

    def __init__(self) -> None:
        import subprocess

        arguments = (
            [_FLAG]
            if getattr(sys, "frozen", False)
            else ["-I", "-c", _START, *map(os.path.abspath, sys.path)]
        )
        try:
            self._process = subprocess.Popen(
                [sys.executable, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise WorkerLost from error

    def call(self, cancel: Cancel, function: Callable[..., Result], *arguments: object) -> Result:
        """Gives what the function returns, or raises what it raises. Cancelling ends the process."""
        import pickle

        jobs, results = self._process.stdin, self._process.stdout
        assert jobs and results
        try:
            with cancel.calling(self._process.kill):
                pickle.dump((function, arguments), jobs)
                jobs.flush()
                kind, value = pickle.load(results)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            cancel.check()
            raise WorkerLost from error
        if kind is None:
            return cast(Result, value)
        raised = kind.__new__(kind, *value[0])
        raised.__dict__.update(value[1])
        raise OSError(*value[0]) if issubclass(kind, OSError) else raised

    def close(self) -> None:
        # Leaving the block closes the pipes and waits, so that no file of the worker's is still open.
        with suppress(OSError), self._process:
            self._process.kill()


def serve() -> NoReturn:
    import pickle
    import signal

    gc.set_threshold(200_000, 20, 100)  # parsing makes many objects, and no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    # On Windows, loading a library hangs while another thread waits on standard input.
    pipe, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    jobs: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        """Also during a job, so that the worker never outlives its parent."""
        try:
            while True:
                jobs.put(pickle.load(pipe))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        function, arguments = jobs.get()
        try:
            outcome: tuple[object, object] = None, function(*arguments)
        except Exception as error:
            # Pickle would rebuild it by calling its class, which fails where that takes further arguments.
            outcome = type(error), (error.args, vars(error))
        results.write(pickle.dumps(outcome))
        results.flush()

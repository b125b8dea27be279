"""Times whole processes, start-up included, in turns."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple


def command_of(python: str) -> str:
    return str(Path(python).with_name("sitemap-lens"))


OURS = command_of(sys.executable)


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak, of all its processes together on Linux, elsewhere of the largest
    code: int


def _resident(pid: int) -> int:
    """The bytes of a process and its descendants. Pages that they share are counted for each."""
    if sys.platform != "linux":
        return 0
    with suppress(OSError):
        children = [n for f in Path(f"/proc/{pid}/task").glob("*/children") for n in f.read_text().split()]
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(_resident(int(child)) for child in children)
    return 0


def run(command: Sequence[str]) -> Run:
    if sys.platform == "win32":
        raise SystemExit("The benchmark needs Linux or macOS.")
    sizes, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.1):
            sizes.append(_resident(process.pid))

    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    threading.Thread(target=watch, daemon=True).start()
    _, status, usage = os.wait4(process.pid, 0)
    wall, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
    ended.set()
    peak = max(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024), *sizes)
    return Run(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, process.returncode)


def medians(commands: Mapping[str, Sequence[str]], runs: int, budget: float = 15) -> dict[str, Run]:
    """In turns, so that a busy moment hits all alike. A command that has had `budget` seconds stops."""
    done: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            if sum(each.wall for each in done[name]) < budget:
                done[name].append(run(command))
    return {
        name: Run._make([*(median(each[at] for each in results) for at in range(3)), results[-1].code])
        for name, results in done.items()
    }

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

from . import commands
from .workloads import WORKLOADS

PARTS = (*WORKLOADS, "inventory", "browser")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if "model name" in line] if info.exists() else []
    processor = names[0].partition(": ")[2] if names else platform.processor()
    return f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmark.py")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=7, help="runs of each quick command (7)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--quick", action="store_true", help="leave out the two slow peers")
    parser.add_argument("--peers", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    parts = options.parts or PARTS
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    print(f"{hardware()}; seed {options.seed}", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        needed = {*parts, *(["C"] if "inventory" in parts else []), *("ACE" if "browser" in parts else [])}
        serve = [sys.executable, "-m", "measuring.workloads", name, str(options.seed), *needed & {*WORKLOADS}]
        with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            origin = server.stdout.readline().strip()
            for workload in (part for part in parts if part in WORKLOADS):
                commands.readers(workload, origin, folder, options.peers, options.runs, options.quick)
            if "inventory" in parts:
                commands.inventory(origin, folder, options.runs)
            if "browser" in parts:
                from . import reader

                reader.measure(origin, folder, options.runs)


main()

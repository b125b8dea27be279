"""Times whole processes, in turns, and checks that they give the same addresses."""

import hashlib
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from .workloads import WORKLOADS

OURS = str(Path(sys.executable).with_name("sitemap-lens"))
_BUDGET = 45  # seconds for one command's runs, once it has had three; a very slow one gets one
_LOCS = """locs() { curl -s "$1" | gzip -dcf | xmllint --xpath '/*/*/*[local-name()="loc"]/text()' -; }"""


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    code: int


def run(command: Sequence[str]) -> Run:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(wall, usage.ru_utime + usage.ru_stime, peak, process.returncode)


def medians(commands: Mapping[str, Sequence[str]], runs: int) -> dict[str, tuple[Run, int]]:
    """In turns, so that a busy moment of the machine hits all alike."""
    done: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            spent = sum(each.wall for each in done[name])
            if spent < _BUDGET or (len(done[name]) < 3 and done[name][0].wall < _BUDGET):
                done[name].append(run(command))
    middles = {name: [median(each[at] for each in own) for at in range(3)] for name, own in done.items()}
    return {
        name: (Run(wall, cpu, megabytes, done[name][-1].code), len(done[name]))
        for name, (wall, cpu, megabytes) in middles.items()
    }


def _addresses(path: Path) -> tuple[int, int]:
    """How many there are, and a digest that ignores their order."""
    count = digest = 0
    with path.open("rb") if path.exists() else open(os.devnull, "rb") as file:
        for line in file:
            if line.startswith(b"https://"):
                count += 1
                digest += int.from_bytes(hashlib.md5(line.partition(b",")[0].strip()).digest())
    return count, digest


def _table(title: str, results: Mapping[str, tuple[Run, int]], notes: Mapping[str, str]) -> None:
    print(
        f"\n{title}\n\n"
        "| Command | Wall s | CPU s | Peak MB | × first | Runs | Output |\n|---|--:|--:|--:|--:|--:|---|"
    )
    first = next(iter(results.values()))[0].wall
    for name, ((wall, cpu, megabytes, code), runs) in results.items():
        figures = f"{wall:.2f} | {cpu:.2f} | {megabytes:.0f} | {wall / first:.2f} | {runs}"
        print(f"| {name} | {figures} | {notes.get(name, f'exit code {code}')} |", flush=True)


def readers(name: str, origin: str, folder: Path, peers: str, runs: int, quick: bool) -> None:
    workload = WORKLOADS[name]
    url, script = origin + workload.start, str(Path(__file__).with_name("peers.py"))
    fetch = 'for child in $(locs "$1"); do locs "$child"; done' if workload.children else 'locs "$1"'
    writers = {
        "Sitemap Lens": [OURS, "urls", url, "-o"],
        "Plain script": [peers, script, "plain", url],
        "curl and xmllint": ["sh", "-c", f'{_LOCS}; {fetch} > "$2"', "sh", url],
        "ultimate-sitemap-parser": [peers, script, "usp", url],
        "advertools": [peers, script, "advertools", url],
    }
    # On E the slow two would take a quarter of an hour, and advertools over 10 GB.
    chosen = list(writers)[: 3 if quick or name == "E" else None]
    outputs = {reader: folder / f"out-{number}.csv" for number, reader in enumerate(chosen)}
    commands = {reader: [*writers[reader], str(output)] for reader, output in outputs.items()}
    files = sorted(map(str, (folder / workload.folder).iterdir()))
    if name not in ("A&", "D"):
        commands["Limit: xmllint --stream"] = ["xmllint", "--stream", "--noout", *files]
    run(commands["Sitemap Lens"])
    results = medians(commands, runs)
    found = {reader: _addresses(output) for reader, output in outputs.items()}
    expected = workload.urls * max(workload.children, 1)
    if found["Sitemap Lens"][0] != expected or (
        name != "A&" and found["Sitemap Lens"] != found["Plain script"]
    ):
        sys.exit(f"On {name}, Sitemap Lens did not give the {expected:,} addresses that were generated.")
    notes = {
        reader: "agrees" if own == found["Sitemap Lens"] else f"differs: {own[0]:,} URLs"
        for reader, own in found.items()
    }
    _table(f"{name}: {workload.about}", results, {**notes, "Sitemap Lens": f"{expected:,} URLs"})
    for output in outputs.values():
        output.unlink(missing_ok=True)


def inventory(origin: str, folder: Path, runs: int) -> None:
    url, saved = origin + WORKLOADS["C"].start, str(folder / "c.sitemaplens")

    def ours(command: str, output: str, *more: str) -> list[str]:
        return [OURS, command, url, *more, "-o", str(folder / output)]

    library = f"import sitemap_lens as s; a, b = s.load({url!r}), s.load({url!r})"
    commands = {
        "urls, CSV": ours("urls", "o.csv"),
        "check": ours("check", "o.txt"),
        "urls --unique": ours("urls", "o.csv", "--unique"),
        "snapshot": [OURS, "snapshot", url, "-o", saved],
        "urls, from the snapshot": [OURS, "urls", saved, "-o", str(folder / "o.csv")],
        "Loading both sides": [sys.executable, "-c", library],
        "diff, no row differs": ours("diff", "o.csv", url),
        "diff, every row differs": ours("diff", "o.csv", url, "--map-host", "www.example.com=example.com"),
        **{f"urls, {format}": ours("urls", f"o.{format}") for format in ("parquet", "xml", "xlsx")},
    }
    _table(
        "Other work on C. Every URL has a finding, as its host is not the server's.",
        medians(commands, runs),
        {},
    )

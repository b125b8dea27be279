"""The bundle's size and start-up, beside an install by pip."""

import shutil
import subprocess
import sys

from environment import ROOT

from .bench import Bench, print_table
from .commands import OURS, medians


def measure(bench: Bench) -> None:
    folder = bench.folder / "bundle"
    build = [sys.executable, str(ROOT / "scripts/package.py"), "--bundle", str(folder)]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    (archive,) = folder.iterdir()
    shutil.unpack_archive(archive, folder / "unpacked")
    (program,) = folder.glob("unpacked/*/sitemap-lens")
    files = (path for path in program.parent.rglob("*") if path.is_file() and not path.is_symlink())
    unpacked = sum(path.stat().st_size for path in files)
    print(f"\nThe bundle has {archive.stat().st_size / 1e6:.0f} MB, and {unpacked / 1e6:.0f} MB unpacked.")

    output = ["-o", str(bench.folder / "out.csv")]
    jobs = {
        "`--version`": ["--version"],
        "`urls` of 100 URLs": ["urls", bench.url("small"), *output],
        "The same with a filter, which starts DuckDB": ["urls", bench.url("small"), "--contains=a", *output],
    }

    def row(name: str) -> list[str]:
        results = medians({each: [each, *jobs[name]] for each in (str(program), OURS)}, 3 * bench.runs)
        if any(result.code for result in results.values()):
            sys.exit(f"{name} failed.")
        return [name, *(f"{result.wall:.2f}" for result in results.values())]

    print_table("Wall seconds:", ["Command", "Bundle", "pip"], map(row, jobs))

"""A million rows against a list of a million. It should take at most three times the loading of both."""

import random
import sys

from .bench import Bench, print_table
from .commands import OURS, medians, run

_LOADING = "Loading both"


def measure(bench: Bench) -> None:
    url, pages, listed = bench.url("C"), bench.folder / "pages.txt", bench.folder / "clicks.csv"
    run([OURS, "urls", url, "-o", str(pages)])
    chance = random.Random(bench.seed)
    with pages.open() as locs, listed.open("w") as file:
        file.write("Top pages,Clicks,Impressions,CTR,Position\n")
        for loc in map(str.strip, locs):
            # One in ten is missing from the sitemap, and half of those only by a final slash.
            ending = chance.choices(("", "/", "-old"), (18, 1, 1))[0]
            clicks, shown = chance.randrange(100), chance.randrange(100, 9000)
            file.write(f"{loc}{ending},{clicks},{shown},{clicks / shown:.2%},{chance.uniform(1, 50):.2f}\n")
    both = f"import sitemap_lens as s; a, b = s.load({url!r}), s.load({str(listed)!r})"
    coverage = [OURS, "coverage", url, str(listed), "-o", str(bench.folder / "out.csv")]
    missing = [*coverage, "--show=missing-traffic", "--sort=clicks.Clicks:desc"]
    commands = {
        _LOADING: [sys.executable, "-c", both],
        "`coverage`, every row as CSV": coverage,
        "`coverage`, missing pages by clicks": missing,
    }
    results = medians(commands, 1 if bench.quick else 3)
    if any(result.code for result in results.values()):
        sys.exit("coverage failed.")
    rows = (
        [name, f"{wall:.1f}", f"{cpu:.1f}", f"{megabytes:.0f}", f"{wall / results[_LOADING].wall:.1f}"]
        for name, (wall, cpu, megabytes, _) in results.items()
    )
    header = ["Command", "Wall s", "CPU s", "Peak MB", "× loading"]
    print_table("C against a list of a million rows in five columns:", header, rows)

"""A million rows against a list of a million. It should take at most three times the loading of both."""

import random
import sys
from pathlib import Path

from .commands import OURS, _table, medians, run
from .workloads import WORKLOADS


def measure(origin: str, folder: Path, runs: int) -> None:
    url, pages, listed = origin + WORKLOADS["C"].start, folder / "pages.txt", folder / "clicks.csv"
    run([OURS, "urls", url, "-o", str(pages)])
    chance = random.Random(1)
    with pages.open() as locs, listed.open("w") as file:
        file.write("Top pages,Clicks,Impressions,CTR,Position\n")
        for loc in map(str.strip, locs):
            # One in ten is missing from the sitemap, and half of those only by a final slash.
            ending = chance.choices(("", "/", "-old"), (18, 1, 1))[0]
            clicks, shown = chance.randrange(100), chance.randrange(100, 9000)
            file.write(f"{loc}{ending},{clicks},{shown},{clicks / shown:.2%},{chance.uniform(1, 50):.2f}\n")
    both = f"import sitemap_lens as s; a, b = s.load({url!r}), s.load({str(listed)!r})"
    coverage = [OURS, "coverage", url, str(listed), "-o", str(folder / "o.csv")]
    commands = {
        "Loading both": [sys.executable, "-c", both],
        "coverage, every row as CSV": coverage,
        "coverage, missing pages by clicks": [
            *coverage,
            "--show=missing-traffic",
            "--sort=clicks.Clicks:desc",
        ],
    }
    _table("Coverage: C against a list of 1M rows and five columns", medians(commands, runs), {})

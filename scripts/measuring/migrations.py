"""How often suggested redirects are right, and how the time grows with the size of the site."""

import csv
import random
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import mean

from sitemap_lens.redirects.suggest import Page, Suggestion, suggest

from .commands import OURS, run
from .made_migrations import SHAPES, Migration, made

REAL = Path(__file__).resolve().parents[3] / "shared" / "migrations"
_HEADINGS = (
    "First guess right",
    "Among the three",
    "`sure`: right",
    "`sure` and right, of all",
    "`likely`: right",
    "Withdrawn, called `sure`",
    "Withdrawn, given a `to`",
)


def real(folder: Path = REAL) -> dict[str, Migration]:
    """Each subfolder has `old.txt`, `new.txt` and `answers.csv`, which answers for some of the old pages."""

    def lines(path: Path) -> list[str]:
        return path.read_text("utf-8").splitlines()

    return {
        answers.parent.name: Migration(
            list(map(Page, lines(answers.with_name("old.txt")))),
            list(map(Page, lines(answers.with_name("new.txt")))),
            {row[0]: row[1] for row in csv.reader(lines(answers)[1:])},
        )
        for answers in sorted(folder.glob("*/answers.csv"))
    }


def withdrawing(migration: Migration, seed: int = 1) -> Migration:
    """With a fifth of the targets taken off the new site, so that their old pages have no right answer."""
    targets = sorted({target for target in migration.answers.values() if target})
    gone = set(random.Random(seed).sample(targets, len(targets) // 5))
    return Migration(
        [page for page in migration.old if page.address not in gone],
        [page for page in migration.new if page.address not in gone],
        {old: None if new in gone else new for old, new in migration.answers.items()},
    )


def score(answers: Mapping[str, str | None], suggestions: Iterable[Suggestion]) -> list[float | None]:
    """Percentages, under `_HEADINGS`."""
    rows = [(row, answers[row.old]) for row in suggestions if row.old in answers]
    moved = [(row, answer) for row, answer in rows if answer]
    shares = (
        [row.candidates[:1] == (answer,) for row, answer in moved],
        [answer in row.candidates for row, answer in moved],
        [row.to == answer for row, answer in rows if row.confidence == "sure"],
        [row.to == answer and row.confidence == "sure" for row, answer in moved],
        [row.to == answer for row, answer in rows if row.confidence == "likely"],
        [row.confidence == "sure" for row, answer in rows if not answer],
        [bool(row.to) for row, answer in rows if not answer],
    )
    return [100 * mean(share) if share else None for share in shares]


def print_scores(title: str, scores: Mapping[str, list[float | None]]) -> None:
    columns = (
        [value for value in column if value is not None] for column in zip(*scores.values(), strict=True)
    )
    means = [mean(column) if column else None for column in columns]
    print(f"\n{title}, in percent\n\n| Migration | {' | '.join(_HEADINGS)} |\n|---|{'--:|' * len(_HEADINGS)}")
    for name, values in {**scores, "Mean": means}.items():
        print(
            f"| {name} | {' | '.join('' if value is None else f'{value:.1f}' for value in values)} |",
            flush=True,
        )


def _scaling(folder: Path, seed: int) -> None:
    print("\nredirects suggest, on a made shop\n\n| URLs | Wall s | CPU s | Peak MB |\n|--:|--:|--:|--:|")
    for size in (10_000, 100_000):
        migration = made("shop", size, seed)
        paths = [folder / "old.txt", folder / "new.txt"]
        for path, pages in zip(paths, (migration.old, migration.new), strict=True):
            path.write_text("".join(f"{page.address}\n" for page in pages), "utf-8")
        took = run([OURS, "redirects", "suggest", *map(str, paths), "-o", str(folder / "map.csv")])
        if took.code:
            sys.exit(f"redirects suggest ended with exit code {took.code}.")
        print(f"| {size:,} each | {took.wall:.1f} | {took.cpu:.1f} | {took.megabytes:.0f} |", flush=True)


def measure(folder: Path, seed: int) -> None:
    _scaling(folder, seed)
    sets = real()
    for title, migrations in (
        ("Real migrations", sets),
        (
            "The same, less a fifth of the targets",
            {name: withdrawing(each, seed) for name, each in sets.items()},
        ),
        ("Made migrations", {shape: made(shape, 2000, seed) for shape in SHAPES}),
    ):
        if migrations:
            print_scores(
                title,
                {name: score(answers, suggest(old, new)) for name, (old, new, answers) in migrations.items()},
            )

"""Fits the weights with which redirects are suggested. Run it after changing a measure.

It learns from the real migrations in ../shared/migrations, whole and with targets withdrawn, and from
made ones. With --held-out it writes nothing, and scores each real migration with weights fitted without it.
"""

import argparse
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from measuring.made_migrations import SHAPES, Migration, made
from measuring.migrations import REAL, print_scores, real, score, withdrawing
from sitemap_lens.base.cancel import Cancel
from sitemap_lens.redirects.suggest import suggest
from sitemap_lens.redirects.suggest.bags import Array, Pairs
from sitemap_lens.redirects.suggest.judge import WEIGHTS, Measured, Weights, softmax
from sitemap_lens.redirects.suggest.rounds import Rounds

DECAY = 4e-5  # pulls the weights towards 0, so that none rests on a few rows


class Lesson(NamedTuple):
    table: Array  # the measures of each pair whose old page has an answer
    groups: Array
    starts: Array
    right: Array
    share: float  # what one old page counts for; a large migration counts little more than a small one


class Course:
    """One migration, with its first round measured once."""

    def __init__(self, migration: Migration, weight: float) -> None:
        self.weight = weight
        self.rounds = Rounds(migration.old, migration.new, str, Cancel())
        self.first = self.rounds.first()
        addresses = [page.address for page in self.rounds.pages]
        numbers = {addresses[n]: n for n in self.rounds.likeness.new}
        self.scored = np.array([address in migration.answers for address in addresses])
        self.answers = np.array([numbers.get(migration.answers.get(each) or "", -1) for each in addresses])

    def lesson(self, pairs: Pairs, measured: Measured) -> Lesson:
        table = np.column_stack([*measured.values(), np.ones(len(pairs.old), np.float32)])[
            self.scored[pairs.old]
        ]
        pairs = pairs.at(self.scored[pairs.old])
        _, starts, groups = np.unique(pairs.old, return_index=True, return_inverse=True)
        return Lesson(
            table, groups, starts, self.answers[pairs.old] == pairs.new, self.weight / (len(starts) + 200)
        )


def fit(courses: list[Course], measured: list[tuple[Pairs, Measured]]) -> Weights:
    """Newton's method on the cross-entropy of each old page's choice."""
    lessons = [course.lesson(*each) for course, each in zip(courses, measured, strict=True)]
    names = [*measured[0][1], "bias"]
    total = sum(lesson.share * len(lesson.starts) for lesson in lessons)
    penalty = np.append(np.full(len(names) - 1, DECAY * total), 1e-9)
    weights = np.zeros(len(names))
    for _ in range(40):
        slope, curvature = penalty * weights, np.diag(penalty)
        for table, groups, starts, right, share in lessons:
            chances = softmax(groups, table @ weights.astype(np.float32)).astype(np.float32)
            weighted = table * chances[:, None]
            expected = np.add.reduceat(weighted, starts)
            slope += share * (chances - right) @ table
            curvature += share * (weighted.T @ table - expected.T @ expected)
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1, np.abs(step).max() / 2)
        if np.abs(step).max() < 0.05:
            break
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def fit_both(courses: list[Course]) -> tuple[Weights, Weights]:
    first = fit(courses, [course.first for course in courses])
    return first, fit(courses, [course.rounds.second(first, *course.first)[:2] for course in courses])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--migrations", type=Path, default=REAL, metavar="FOLDER")
    options = parser.parse_args()
    sets = real(options.migrations)
    if not sets:
        parser.error(f"there are no migrations in {options.migrations}")
    # The benchmark's seeds are others.
    courses = {name: [Course(each, 1), Course(withdrawing(each, 100), 1)] for name, each in sets.items()}
    always = [Course(made(shape, 300, 100), 0.3) for shape in SHAPES]
    always += [Course(made(shape, 100, 101, fresh=10), 0.3) for shape in SHAPES]
    always += [Course(made(shape, 25, 102), 0.3) for shape in SHAPES]
    if not options.held_out:
        weights = fit_both(always + [course for own in courses.values() for course in own])
        WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")
        return
    whole: dict[str, list[float | None]] = {}
    thinned: dict[str, list[float | None]] = {}
    for name, migration in sets.items():
        weights = fit_both(always + [course for other in sets if other != name for course in courses[other]])
        for scores, (old, new, answers) in ((whole, migration), (thinned, withdrawing(migration))):
            scores[name] = score(answers, suggest(old, new, weights=weights))
    print_scores("Each migration by weights fitted without it", whole)
    print_scores("The same, less a fifth of the targets", thinned)


if __name__ == "__main__":
    main()

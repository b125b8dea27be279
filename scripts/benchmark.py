"""Measure Sitemap Lens beside other readers: python3 scripts/benchmark.py [PART…] [--runs N] [--seed N]

The parts are the workloads A, A&, B, C, D and E, `inventory` and `browser`; by default all of them.
It needs Linux or macOS, and `browser` needs Linux. The peers get an environment of their own.
"""

import os
import sys

from environment import ROOT, ensure_browser, ensure_program, environment, project

PEERS = ("ultimate-sitemap-parser", "advertools")


def main() -> None:
    python = project("dev")
    ensure_browser(python)
    ensure_program("curl", "curl")
    ensure_program("xmllint", "libxml2-utils")
    peers = environment(ROOT / ".venv-peers", *PEERS)
    os.chdir(ROOT / "scripts")
    os.execv(python, [str(python), "-m", "measuring", "--peers", str(peers), *sys.argv[1:]])


if __name__ == "__main__":
    main()

"""Measure Sitemap Lens beside other readers: python3 scripts/benchmark.py [PART|WORKLOAD…] [--quick]

docs/performance.md describes the parts, the workloads and the options. It needs Linux or macOS, and the
part `reader` needs Linux. The other sitemap libraries get an environment of their own.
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
    peers = [] if "--quick" in sys.argv else ["--peers", str(environment(ROOT / ".venv-peers", *PEERS))]
    os.environ["PYTHONPATH"] = str(ROOT / "scripts")
    os.execv(python, [str(python), "-m", "measuring", *peers, *sys.argv[1:]])


if __name__ == "__main__":
    main()

"""Install what the checks need, then run linters, type checkers and tests: python3 scripts/check.py

Further arguments go to pytest; `-n 0` runs the tests in one process.
"""

import os
import sys
from pathlib import Path

from environment import ensure_browser, ensure_node_modules, ensure_web_servers, project, say, succeeds

# Whole files go to a worker in order, so each starts one browser and a file's fixtures are made once.
_ALL_CORES = ("--numprocesses", "auto", "--maxprocesses", "8", "--dist", "loadfile", "--no-loadscope-reorder")


def main() -> int:
    python = project("dev")
    npx = ensure_node_modules(python)
    ensure_browser(python)
    ensure_web_servers()
    # For the tests' own files on Windows. conftest.py keeps it from the programs under test.
    os.environ["PYTHONUTF8"] = "1"
    checks: dict[str, list[str | Path]] = {
        "ruff": [python, "-m", "ruff", "check"],
        "ruff format": [python, "-m", "ruff", "format", "--check"],
        "mypy": [python, "-m", "mypy"],
        "import-linter": [python.with_name("lint-imports"), "--no-cache", "--no-logo"],
        "Biome": [*npx, "biome", "ci", "--error-on-warnings"],
        "tsc": [*npx, "tsc"],
        "actionlint": [python, "scripts/workflows.py"],
        "generated files": [python, "scripts/generate.py", "--check"],
        "pytest": [python, "-m", "pytest", *_ALL_CORES, *sys.argv[1:]],
    }
    failed = []
    for name, command in checks.items():
        say(name)
        if not succeeds(*command):
            failed.append(name)
    if failed:
        say(f"Failed: {', '.join(failed)}")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())

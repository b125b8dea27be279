"""The process that holds a whole tree. lxml cannot be interrupted, but a process can be ended."""

import json
import os
import sys
import threading
from pathlib import Path

from ..base.errors import SitemapError, UsageError
from ..parse.file import text_of
from ..parse.xml.tree import whole_tree
from .convert import json_tree
from .xpath import evaluate, explain, matches


def _end_with_parent() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        tree = whole_tree(text_of(Path(job["body"]).read_bytes()))
        with open(job["output"], "w", encoding="utf-8", newline="") as output:
            if (expression := job["expression"]) is None:
                output.writelines(json_tree(tree.root))
            else:
                result = evaluate(tree.root, expression)
                found = list(matches(result))
                lines = tree.lines([element for element, _ in found if element is not None])
                located = [(None if element is None else lines[element], text) for element, text in found]
                json.dump([located, *explain(tree.root, expression, result)], output)
        outcome = {}
    except (SitemapError, OSError) as error:
        outcome = {"error": str(error), "usage": str(isinstance(error, UsageError) or "")}
    print(json.dumps(outcome), flush=True)
    os._exit(0)

"""robots.txt as Google reads it.

Protego matches paths. The group is chosen here, because Google goes by the name's first token alone:
`Googlebot/2.1` is Googlebot, and `Google` is not.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote

_MAX_BYTES = 500 * 1024  # Google ignores the rest
_LINE = re.compile(r"[\s\ufeff]*(user[- ]?agent|allow|di[sa]+l+[oa]w)\s*[:\s]\s*([^#]*)", re.I)
_TOKEN = re.compile(r"\*(?!\S)|[a-z_-]*")


def _groups(text: bytes) -> dict[str, list[tuple[str, str]]]:
    groups: dict[str, list[tuple[str, str]]] = {}
    agents: set[str] = set()
    has_rules = False
    for line in text[:_MAX_BYTES].splitlines():
        if not (found := _LINE.match(line.decode(errors="replace"))):
            continue
        name, value = found[1].lower(), found[2].strip()
        if name.startswith("user"):
            token = _TOKEN.findall(value.lower())[0]
            agents, has_rules = {token} if has_rules else agents | {token}, False
            groups.setdefault(token, [])
        else:
            has_rules = True
            for agent in agents:
                groups[agent].append(("allow" if name == "allow" else "disallow", value))
    return groups


class Crawler:
    def __init__(self, robots: bytes, names: Sequence[str]) -> None:
        """It obeys the group of the first of its names that has one, or else that of `*`."""
        from protego import Protego

        groups = _groups(robots)
        rules = next((groups[name] for name in (*map(str.lower, names), "*") if name in groups), [])
        self._rules = Protego.parse("user-agent: *\n" + "".join(f"{name}: {path}\n" for name, path in rules))
        barred = (unquote(path).removesuffix("$") for name, path in rules if name == "disallow" and path)
        # Matches at least every decoded path that is barred. What could be percent-encoded matches anything.
        self.suspects = [".*".join(map(re.escape, re.split(r"[^A-Za-z0-9/._-]+", path))) for path in barred]

    def may_fetch(self, url: str) -> bool:
        return self._rules.can_fetch(url, "*")

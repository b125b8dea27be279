"""Reads tags forgivingly, and writes each one back in a form that a strict parser accepts."""

import re
from dataclasses import dataclass

from .vocabulary import ITEM_VALUES, ITEMS, USUAL_NAMESPACES, Grammar, Role, is_sitemap_namespace, plain

_LETTER = "A-Za-z_À-ÖØ-öø-˿Ͱ-ͽͿ-\u1fff\u3001-\ud7ff"
_NAME = rf"[{_LETTER}][{_LETTER}0-9.\-]*+"
_QUALIFIED = rf"{_NAME}(?::{_NAME})?+"
_SPACE = r"[ \t\r\n]"
_QUOTED = r""""(?:[^"<]|<(?![/A-Za-z!]))*+"|'[^'<]*+'"""
_TAG = re.compile(rf"<({_SPACE}*+[/\\]*+{_SPACE}*+)({_QUALIFIED})((?:={_SPACE}*+(?:{_QUOTED})|[^<>])*+)(>?)")
_ATTRIBUTE = rf"""{_SPACE}++({_QUALIFIED}){_SPACE}*+={_SPACE}*+(?:"([^"<]*+)"|'([^'<]*+)')"""
_STRICT_ONE = re.compile(_ATTRIBUTE)
_STRICT_ALL = re.compile(rf"(?:{_ATTRIBUTE})*{_SPACE}*+")
_QUOTES = "\"'“”„‟‘’‚‛«»″′`"
_LOOSE_NAME = re.compile(rf"(?<![^\s{_QUOTES}])({_QUALIFIED})\s*+=")
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:(?://[\w.-]+(?::\d{1,5})?(?=/|\Z)|(?!//))[\w./:=+~-]*#?", re.A)
_RESERVED = ("http://www.w3.org/XML/1998/namespace", "http://www.w3.org/2000/xmlns/")
# Every piece is parsed under all declarations met so far, so their number must stay small.
_MAX_PREFIXES = 100


@dataclass(slots=True)
class Tag:
    start: int
    end: int
    name: str
    key: str  # the same for all spellings of a name
    role: Role
    closing: bool
    empty: bool
    attributes: str
    finished: bool
    tidy: bool


class TagReader:
    """Holds what one file's tags have in common: their grammar and namespace declarations."""

    def __init__(self, grammar: Grammar, root_prefix: str) -> None:
        self.grammar = grammar
        self.namespaces: dict[str, str] = {}
        self._own_prefixes = {"", root_prefix.lower()}

    def scan(self, text: str) -> list[Tag]:
        tags = []
        for found in _TAG.finditer(text):
            lead, name, attributes, bracket = found.groups()
            closing, end = bool(lead.strip()), found.end()
            key, role = self._classify(name)
            if not bracket and role is Role.OTHER and (field := self._field_before_value(name)):
                name = field
                key, role = self._classify(name)
            if role is Role.OTHER and lead not in ("", "/"):
                continue
            if not bracket and (closing or (role in (Role.FIELD, Role.VALUE) and key != "link")):
                attributes, end = "", found.start(2) + len(name)
            empty = not closing and attributes.rstrip().endswith("/")
            tidy = lead in ("", "/") and (not empty or attributes.endswith("/"))
            if empty:
                attributes = attributes.rstrip()[:-1]
            tidy = tidy and not (closing and attributes.strip())
            tags.append(
                Tag(found.start(), end, name, key, role, closing, empty, attributes, bool(bracket), tidy)
            )
        return tags

    def _classify(self, name: str) -> tuple[str, Role]:
        prefix, _, local = name.rpartition(":")
        local = plain(local)
        if local in self.grammar.containers:
            return local, Role.CONTAINER
        own = prefix.lower() in self._own_prefixes or is_sitemap_namespace(self.namespaces.get(prefix, ""))
        if own and local in self.grammar.entries:
            return local, Role.ENTRY
        if own and local in self.grammar.fields:
            return local, Role.FIELD
        key = local if own else f"{prefix.lower()}:{local}"
        if local in ITEMS:
            return key, Role.ITEM
        return key, Role.VALUE if prefix and local in ITEM_VALUES else Role.OTHER

    def _field_before_value(self, name: str) -> str | None:
        """`<lochttps://…`: without its “>”, a field's name runs into its value."""
        found = re.match(r"(?:[\w.-]+:)?(?:loc|lastmod|changefreq|priority|link)", name, re.I)
        return found[0] if found else None

    def attributes(self, tag: Tag) -> tuple[dict[str, str], bool]:
        """A start tag's attributes, with entities still in them, and whether they were well-formed."""
        written = tag.attributes
        sound = bool(_STRICT_ALL.fullmatch(written))
        if sound:
            pairs = [(name, double or single) for name, double, single in _STRICT_ONE.findall(written)]
        else:
            parts = _LOOSE_NAME.split(written)
            pairs = [(n, v.strip().strip(_QUOTES)) for n, v in zip(parts[1::2], parts[2::2], strict=True)]
        attributes = dict(reversed(pairs))
        return dict(reversed(attributes.items())), sound and len(attributes) == len(pairs)

    def write(self, tag: Tag, attributes: dict[str, str]) -> tuple[str, str, list[str]]:
        """The element's name, its attributes as XML, and the prefixes that nothing had declared."""
        undeclared: list[str] = []
        written: dict[str, str] = {}
        for name, value in attributes.items():
            if name == "xmlns" or name.startswith("xmlns:"):
                prefix, uri = name[6:], value.strip()
                if not prefix.lower().startswith("xml"):
                    uri = uri if _URI.fullmatch(uri) and uri not in _RESERVED else f"urn:invalid:{len(uri)}"
                    written[name] = f' {name}="{uri if prefix or value else ""}"'
                    if prefix and len(self.namespaces) < _MAX_PREFIXES:
                        self.namespaces.setdefault(prefix, uri)
        for name, value in attributes.items():
            if name != "xmlns" and not name.startswith(("xmlns:", "xml:")):
                value = re.sub(r"\r?\n", " ", value).replace('"', "&quot;").replace("<", "&lt;")
                usable = self._usable(name, undeclared)
                # Two prefixes may name one namespace, which would make two attributes the same.
                slot = ":" + usable.partition(":")[2] if ":" in usable else usable
                written.setdefault(slot, f' {usable}="{value}"')
        return self._usable(tag.name, undeclared), "".join(written.values()), undeclared

    def _usable(self, name: str, undeclared: list[str]) -> str:
        prefix, colon, _ = name.partition(":")
        if not colon or prefix in self.namespaces:
            return name
        undeclared.append(prefix)
        if len(self.namespaces) >= _MAX_PREFIXES or prefix.lower().startswith("xml"):
            return name.replace(":", "_")
        usual = USUAL_NAMESPACES.get(prefix.lower())
        self.namespaces[prefix] = usual or f"urn:undeclared:{len(self.namespaces)}"
        return name

    def declarations(self) -> str:
        return "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in self.namespaces.items())

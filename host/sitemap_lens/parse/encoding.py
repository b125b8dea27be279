"""A file's text in UTF-8, which is all that the readers know, with a note if it was not as declared.

The bytes overrule the declaration, since many generators declare UTF-8 whatever they write. An encoding
that is not the declared one is a guess, so the note warns that accented letters may be wrong.
"""

import codecs
import re

from ..base.messages import Message
from ..base.text import as_utf8
from .notes import Notes

_DECLARED = re.compile(rb"<\?xml[^<>]{0,80}?encoding\s*=[^\w<>]{0,8}([\w.:-]{1,40})", re.I)
# As in browsers, these labels stand for the wider encoding that their writers really use.
_WIDER = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "cp932": "shift_jis",
}
_UNICODE = re.compile(r"utf-(8|16|32)")


def to_utf8(data: bytes, notes: Notes) -> tuple[bytes, str]:
    """The text, and its encoding: the one read, or the one declared if only that is not UTF-8."""
    text, read = as_utf8(data)
    if b"\r" in text and text.count(b"\r") != text.count(b"\r\n"):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    found = _DECLARED.search(text, 0, 65536)
    declared = found[1].decode() if found else "UTF-8"
    actual, claimed = _family(read), _family(declared)
    name = "UTF-8" if actual == "ascii" else actual.upper() if _UNICODE.match(actual) else read
    # ASCII is true of every encoding but the wide ones, and Unicode needs no declaration.
    fits = claimed not in ("", "utf-16", "utf-32") if actual == "ascii" else actual == claimed
    if found and not fits and not data.startswith(codecs.BOM_UTF8):  # the mark outranks a declaration
        notes.add(1, "encoding", Message("parse.not-as-declared", declared=declared, read=name))
    elif not fits and not _UNICODE.match(actual):
        notes.add(1, "encoding", Message("parse.not-utf-8", read=name))
    return text, declared if name == "UTF-8" or fits else name


def _family(label: str) -> str:
    """One name for all the labels of an encoding; empty for an unknown one."""
    try:
        name = codecs.lookup(label).name
    except LookupError:
        return ""
    return unicode[0] if (unicode := _UNICODE.match(name)) else _WIDER.get(name, name)

"""Any encoding to UTF-8. The bytes overrule the declaration."""

import codecs
import re

from .notes import Notes, Tally

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_UNMARKED = (
    (re.compile(rb"(?:[\t-~]\0\0\0){4}"), "utf-32-le"),
    (re.compile(rb"(?:\0\0\0[\t-~]){4}"), "utf-32-be"),
    (re.compile(rb"(?:[\t-~]\0){4}"), "utf-16-le"),
    (re.compile(rb"(?:\0[\t-~]){4}"), "utf-16-be"),
)
_DECLARED = re.compile(rb"<\?xml[^<>]{0,80}?encoding\s*=[^\w<>]{0,8}([\w.:-]{1,40})", re.I)
# As in browsers, these labels mean the wider encoding that their writers really use.
_WIDER = {
    "iso8859-1": "cp1252",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_LABELS = {"windows-874": "cp874", "x-sjis": "cp932", "windows-31j": "cp932", "x-gbk": "gbk"}
_MULTIBYTE = ("gb", "cp93", "cp949", "cp950", "big5", "euc", "shift")
_ASCII_SAMPLE = b"<a b='+c-'>\\u0041 xn--d.&#1;\n"
_THREE_BYTES = re.compile(rb"[\xe0-\xf4][\x80-\xbf]{2}")
_STRAY = re.compile("[\udc80-\udcff]")
_WINDOWS = {0xDC00 + b: bytes([b]).decode("cp1252", "ignore") or chr(b) for b in range(0x80, 0x100)}
_BLOCK = 1 << 20


def to_utf8(data: bytes, notes: Notes) -> tuple[bytes, str]:
    """The text as UTF-8 with no byte-order mark, and the encoding that the file has or claims."""
    text, name = _convert(data, notes)
    if b"\r" in text and text.count(b"\r") != text.count(b"\r\n"):
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return text, name


def _convert(data: bytes, notes: Notes) -> tuple[bytes, str]:
    wide = next((codec for mark, codec in _MARKS if data.startswith(mark)), None)
    wide = wide or next((codec for pattern, codec in _UNMARKED if pattern.match(data)), None)
    if wide:
        return _from_wide(data, wide, notes), wide[:6].upper()

    marked = data.startswith(codecs.BOM_UTF8)
    data = data.removeprefix(codecs.BOM_UTF8)
    label = _label(data)
    codec = _codec(label)
    if codec == "utf-8" or codec is None:
        if codec is None:
            notes.add(1, "encoding", f"It declares the encoding {label}, but is not written in it.")
        if _is_utf8(data):
            return data, "UTF-8" if codec else label
        return _decode(data, "utf-8", notes), "Windows-1252"
    if (marked or not data.isascii()) and _is_utf8(data):
        # A short run of Chinese or Japanese bytes can be valid UTF-8 by chance.
        if marked:
            return data, label
        if not codec.startswith(_MULTIBYTE) or _THREE_BYTES.search(data):
            notes.add(1, "encoding", f"It declares the encoding {label}, but is written in UTF-8.")
            return data, label
    return _decode(data, codec, notes), label


def _label(data: bytes) -> str:
    declared = _DECLARED.search(data, 0, 65536)
    return declared[1].decode() if declared else "UTF-8"


def _codec(label: str) -> str | None:
    """Python's codec for a label, unless a declaration in ASCII cannot be true of it."""
    try:
        name = codecs.lookup(_LABELS.get(label.lower(), label)).name
        if name in ("idna", "punycode") or _ASCII_SAMPLE.decode(name) != _ASCII_SAMPLE.decode():
            return None
    except (LookupError, ValueError):
        return None
    return _WIDER.get(name, name)


def _from_wide(data: bytes, codec: str, notes: Notes) -> bytes:
    text = codecs.getincrementaldecoder(codec)("replace").decode(data).removeprefix("\ufeff")
    if (bad := text.find("\ufffd")) >= 0:
        notes.add(text.count("\n", 0, bad) + 1, "encoding", "A damaged character is shown as “\ufffd”.")
    converted = text.encode()
    label = _label(converted)
    if _DECLARED.search(converted, 0, 65536) and not re.match("utf-?(16|32)|ucs|unicode", label, re.I):
        notes.add(1, "encoding", f"It declares the encoding {label}, but is written in {codec[:6].upper()}.")
    return converted


def _is_utf8(data: bytes) -> bool:
    if data.isascii():
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _BLOCK):
            decoder.decode(data[start : start + _BLOCK])
        # XML that is cut inside its last character is still UTF-8; a list may end in a Windows letter.
        decoder.decode(b"", final=b"<" not in data)
    except UnicodeDecodeError:
        return False
    return True


def _decode(data: bytes, codec: str, notes: Notes) -> bytes:
    """Decode, reading each byte that the codec rejects as Windows-1252."""
    try:
        text = data.decode(codec, "surrogateescape")
    except UnicodeDecodeError:
        notes.add(1, "encoding", f"Bytes that are not valid {codec.upper()} are shown as “\ufffd”.")
        text = data.decode(codec, "replace")
    if not _STRAY.search(text):
        return text.encode()
    message = f"Read bytes that are not valid {codec.upper()} as Windows-1252."
    marked = text.encode("utf-8", "surrogatepass")
    lines = Tally(marked)
    for stray in re.finditer(rb"\xed[\xb2\xb3][^\n]*", marked):
        notes.add(lines.at(stray.start()), "encoding", message)
    return text.translate(_WINDOWS).encode()

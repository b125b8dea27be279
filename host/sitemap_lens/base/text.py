"""Bytes to text, for sitemaps, tables and pages alike."""

# UTF-16 and ISO-2022 are made of ASCII bytes too, among them NUL and ESC.
_NOT_ASCII = (b"\0", b"\x1b")


def as_utf8(data: bytes) -> tuple[bytes, str]:
    """The same text in UTF-8, without a byte-order mark, and the encoding that it was read in."""
    if data.isascii() and not any(byte in data for byte in _NOT_ASCII):
        return data, "ascii"
    import chardet

    eras = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO
    found = chardet.detect(data, prefer_superset=True, max_bytes=len(data), encoding_era=eras)
    # chardet vouches for all but a last, unfinished letter. Recoding would take longer than parsing.
    if found["encoding"] == "utf-8" and data[-1:].isascii():
        return data, "utf-8"
    encoding = found["encoding"] or "utf-8"  # None means binary data, which the caller refuses
    return data.decode(encoding, "replace").encode(), encoding

"""From users' bytes to text."""

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "cp1251"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_DOS_END = b"\x1a"
_DOS_PADDING = b"\x1a\0\r\n\t "


def decode(data: bytes) -> str | None:
    """The text of a file or of a typed line, or None if it is binary data."""
    import chardet  # slow to import, and many commands read no text

    body = _without_dos_padding(data)
    encoding = chardet.detect(
        body,
        max_bytes=max(len(body), 1),
        include_encodings=_ENCODINGS,
        no_match_encoding="cp1251",
    )["encoding"]
    return None if encoding is None else body.decode(encoding, errors="replace")


def _without_dos_padding(data: bytes) -> bytes:
    """DOS editors end a file with Ctrl-Z, and may pad it after that."""
    end = data.find(_DOS_END, len(data.rstrip(_DOS_PADDING)))
    if end < 0:
        return data
    # At an odd place it may be a big-endian character, whose leading zero bytes go with it.
    return data[:end].rstrip(b"\0") if end % 2 else data[:end]

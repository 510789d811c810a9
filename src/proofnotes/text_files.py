"""Reads a user's text file, however their editor saved it."""

import codecs
from pathlib import Path

from proofnotes.errors import SetupError

MOST_BYTES = 50_000_000


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark and with a line feed ending each line."""
    # Imported here, so that a build with nothing to do never loads it.
    from bs4.dammit import UnicodeDammit

    try:
        if path.stat().st_size > MOST_BYTES:
            raise SetupError(f"{path} is larger than {MOST_BYTES // 10**6} MB. Split it.")
        data = path.read_bytes()
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}.") from None
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    # In this order, and no guessing: a statistical detector misreads valid UTF-8 mathematics.
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    if "\0" in text:
        raise SetupError(f"{path} is not a text file that we can read. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")

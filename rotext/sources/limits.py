"""How much rotext reads before it refuses. Each limit is well above real input."""

from rotext.errors import InputError

MEGABYTE = 1 << 20
MAX_MESSAGE_BYTES = 50 * MEGABYTE
"""One mail, text file or table row."""
MAX_TABLE_BYTES = 500 * MEGABYTE
"""A workbook or JSON array: unlike other tables, they cannot be read row by row."""
MAX_NESTING = 100
"""MIME parts and forwarded mails, one inside another."""


def too_large(limit: int = MAX_MESSAGE_BYTES) -> InputError:
    return InputError(f"larger than the limit of {limit // MEGABYTE} MB; split it or leave it out")

"""From the bytes of CSV to its cells, and back.

Arrow's own reader drops a stray quote silently and cannot pad a short row, and its writer quotes every text.
"""

import numpy as np

from fieldcut.arrays import Bytes, Offsets
from fieldcut.compiled import kernel, step

QUOTE, NO_QUOTE = ord('"'), -1
_SPACE, _CR, _LF = b" \r\n"
# What `split_rows` notes of each row: how many cells, bytes and lines there are up to its end, and any fault
CELLS, BYTES, LINES, FAULT = range(4)
UNCLOSED, TEXT_AFTER_QUOTE, TOO_LONG = 1, 2, 3


@step
def _ends_cell(byte: int, separator: int) -> bool:
    return (byte == separator) | (byte == _LF) | (byte == _CR)


@kernel
def split_rows(data: Bytes, separator: int, quote: int, spaced: bool, text: Bytes, ends: Offsets, rows: Offsets) -> int:
    """Split `data`, which ends with a line end, as Python's `csv` does. Returns the number of rows.

    Cell i goes to `text[ends[i]:ends[i + 1]]`. `rows` (most + 1, 4) starts with zeros, and gains a row for each row.
    """
    at = size = cells = lines = count = np.uint64(0)
    one, stop = np.uint64(1), np.uint64(len(data))
    while at < stop and count + one < len(rows):
        fault, has_cell = 0, data[at] != _LF and data[at] != _CR
        while has_cell:
            while spaced and data[at] == _SPACE:
                at += one
            if data[at] == quote:
                at += one
                while at < stop and (data[at] != quote or data[at + one] == quote):
                    text[size] = byte = data[at]
                    at, size = at + one + np.uint64(byte == quote), size + one
                    if byte == _LF or (byte == _CR and (at == stop or data[at] != _LF)):
                        lines += one
                if at == stop:
                    fault, at = fault or UNCLOSED, at - one
                else:
                    at += one
                    fault = fault if _ends_cell(data[at], separator) else TEXT_AFTER_QUOTE
            while not _ends_cell(data[at], separator):
                text[size] = data[at]
                at, size = at + one, size + one
            cells += one
            ends[cells], has_cell = size, data[at] == separator
            at += np.uint64(has_cell)
        at += one + np.uint64(data[at] == _CR and at + one < stop and data[at + one] == _LF)
        lines, count = lines + one, count + one
        rows[count, CELLS], rows[count, BYTES], rows[count, LINES], rows[count, FAULT] = cells, at, lines, fault
    return int(count)


@kernel
def join_rows(text: Bytes, ends: Offsets, width: int, separator: int, quote: int, out: Bytes) -> int:
    """Write the cells of `width` columns, one column after another in `text`, as rows. Returns the number of bytes.

    `out` has room for each cell to be doubled and to gain four bytes.
    """
    size, one, height = np.uint64(0), np.uint64(1), (len(ends) - 1) // width
    for row in range(height):
        for column in range(width):
            start, stop = np.uint64(ends[column * height + row]), np.uint64(ends[column * height + row + 1])
            has_quote, is_quoted = False, width == 1 and start == stop  # Many readers skip a blank line.
            for at in range(start, stop):
                has_quote |= text[at] == quote
                is_quoted |= _ends_cell(text[at], separator)
            out[size] = QUOTE
            size += np.uint64(is_quoted or has_quote)
            if has_quote:
                for at in range(start, stop):
                    out[size] = out[size + one] = text[at]
                    size += one + np.uint64(text[at] == quote)
            else:
                for at in range(stop - start):
                    out[size + at] = text[start + at]
                size += stop - start
            out[size] = QUOTE
            size += np.uint64(is_quoted or has_quote)
            out[size] = separator
            size += one
        out[size - one], out[size] = _CR, _LF
        size += one
    return int(size)

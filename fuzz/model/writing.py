"""Batches to judge text, with exact whitespace."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..core.arrays import Array, unpadded
from ..parts.part import NEWLINE, every_case
from .batch import Batch
from .format import Format


def render(batch: Batch) -> bytes:
    """A whole input file."""
    return b"".join(file_pieces(batch.format, len(batch), [batch]))


def file_pieces(fmt: Format, count: int, batches: Iterable[Batch]) -> Iterator[bytes]:
    """A file of so many cases, which come in batches."""
    yield b"%d\n" % count if fmt.cases == "count" else b""
    for number, text in enumerate(filter(None, map(render_cases, batches))):
        yield b"\n" + text if number and fmt.gap else text
    yield f"{fmt.terminator}\n".encode() if fmt.terminator else b""


def render_cases(batch: Batch) -> bytes:
    """The cases alone, with no leading count and no terminator."""
    text = b"".join(_text(piece.cropped()) for piece in batch.pieces if len(piece))
    return text[batch.format.gap :]


def render_each(batch: Batch) -> Iterator[bytes]:
    """Each case as a file of its own."""
    return render_files([batch])


def render_files(columns: Sequence[Batch]) -> Iterator[bytes]:
    """File i holds case i of each of these batches."""
    fmt = columns[0].format
    before, after = file_pieces(fmt, len(columns), [])
    for cases in zip(*map(_padded_cases, columns), strict=True):
        yield before + b"".join(cases).translate(None, b"\0")[fmt.gap :] + after


def _padded_cases(batch: Batch) -> Iterator[bytes]:
    return (line.tobytes() for piece in filter(len, batch.pieces) for line in _padded_texts(piece.cropped()))


def _text(batch: Batch) -> bytes:
    return unpadded(_padded_texts(batch))


def _padded_texts(batch: Batch) -> Array:
    texts = ([every_case(batch, NEWLINE)] if batch.format.gap else []) + [
        part.text(batch) for part in batch.layout.parts
    ]
    return np.concatenate(texts, axis=1)

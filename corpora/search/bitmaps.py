"""Sets of rows at a bit a row, on which 64 rows are dealt with in one step."""

from collections.abc import Sequence

import numpy as np

from lexica.arrays import Array

_WORD = np.dtype("<u8")
_ONE, _LAST = np.uint64(1), np.uint64(63)


def packed(flags: Array) -> Array:
    """With a spare word at the end, which is empty."""
    bits = np.zeros(len(flags) // 64 + 2, _WORD)
    some = np.packbits(flags, bitorder="little")
    bits.view(np.uint8)[: len(some)] = some
    return bits


def sliced(codes: Array, count: int) -> Array:
    """Codes below `count` as planes: the nth has the nth binary digit of every row's code."""
    return np.array([packed(codes & 1 << n) for n in range(max((count - 1).bit_length(), 1))])


def among(planes: Array, codes: Sequence[int]) -> Array:
    """The rows with one of the codes. Past the last row, code 0 seems to go on."""
    found = None
    for code in codes:
        digits = [code >> n & 1 for n in range(len(planes))]
        zeros = [plane for plane, digit in zip(planes, digits, strict=True) if not digit]
        bits = zeros[0] | zeros[-1] if zeros else np.zeros_like(planes[0])
        for plane in zeros[1:-1]:
            bits |= plane
        np.invert(bits, out=bits)
        for plane in (plane for plane, digit in zip(planes, digits, strict=True) if digit):
            bits &= plane
        found = bits if found is None else found | bits
    return np.asarray(np.zeros_like(planes[0]) if found is None else found)


def add(bits: Array, new_rows: Array) -> None:
    """The rows must be distinct, and not yet in the set."""
    np.add.at(bits, new_rows >> 6, _ONE << (new_rows & 63).astype(_WORD))


def remove(bits: Array, old_rows: Array) -> None:
    np.bitwise_and.at(bits, old_rows >> 6, ~(_ONE << (old_rows & 63).astype(_WORD)))


def before(bits: Array) -> Array:
    """The rows just before these."""
    shifted = bits >> _ONE
    shifted[:-1] |= bits[1:] << _LAST
    return shifted


def count(bits: Array) -> int:
    return int(np.bitwise_count(bits).sum(dtype=np.uint32))


def rows(bits: Array, least: int | None = None) -> Array:
    """In order: all of them, or enough from the start to make `least`."""
    size = len(bits) if least is None else 64 + least
    while size < len(bits) and count(bits[:size]) < (least or 0):
        size *= 8
    words = np.flatnonzero(bits[:size] != 0)[:least]
    places = np.flatnonzero(
        np.unpackbits(bits.take(words).view(np.uint8), bitorder="little").view(bool)
    )
    return (words.take(places >> 6) << 6 | places & 63).astype(np.int32)

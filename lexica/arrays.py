"""Files of named arrays, and how strings and tries go into them. Nothing is pickled."""

import io
import json
import os
import threading
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from lexica.errors import InputError

Array = NDArray[Any]
Arrays = Mapping[str, Array]
Trie: TypeAlias = marisa_trie.Trie


class Archive(Mapping[str, Array]):
    """A compressed `.npz` file whose arrays are unpacked when first used."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._unpacked: dict[str, Array] = {}
        try:
            self._file = np.lib.npyio.NpzFile(io.BytesIO(path.read_bytes()), allow_pickle=False)
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError(f"{path} is missing or damaged: {error}") from error

    def __getitem__(self, name: str) -> Array:
        with self._lock:
            if name not in self._unpacked:
                try:
                    self._unpacked[name] = self._file[name]
                except (zipfile.BadZipFile, zlib.error) as error:
                    raise InputError(f"{self._path} is damaged: {error}") from error
            return self._unpacked[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._file)

    def __len__(self) -> int:
        return len(self._file)


def save(path: Path, arrays: Arrays) -> None:
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **arrays)
    write_whole(path, [packed.getvalue()])


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def ranges(starts: Array, sizes: Array) -> tuple[Array, Array]:
    """The numbers in all the given ranges, and for each number the range that it is in."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owners)) + (starts - np.cumsum(sizes) + sizes)[owners], owners


def from_json(value: object) -> Array:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return np.frombuffer(text.encode(), np.uint8)


def to_json(array: Array) -> Any:
    return json.loads(array.tobytes())


def from_trie(trie: Trie) -> Array:
    return np.frombuffer(trie.tobytes(), np.uint8)


def to_trie(array: Array) -> Trie:
    return Trie().frombytes(array.tobytes())

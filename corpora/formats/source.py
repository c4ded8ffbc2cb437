"""A file to be read: its name, its bytes and its lines."""

import gzip
import io
import lzma
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO, AnyStr, cast

from corpora.report import Report
from lexica.errors import InputError

MAX_BYTES = 1 << 30
"""The most that a file may hold, unpacked. All of Greek literature is less than half of this."""
MAX_XML_BYTES = 200 << 20
MAX_LINE = 1 << 26
_PACKED = (".xz", ".gz")
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


@dataclass
class Source:
    name: str
    content: Path | bytes
    report: Report = field(default_factory=Report)

    @classmethod
    def of(cls, path: Path) -> "Source":
        if not path.exists():
            raise InputError(f"{path}: there is no such file.")
        return cls(str(path), path if path.is_file() else path.read_bytes())

    @property
    def stem(self) -> str:
        return self._unpacked_name.stem

    @property
    def suffix(self) -> str:
        return self._unpacked_name.suffix.lower()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.place(line)}: {cause}")

    def place(self, line: int | None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def head(self, size: int = 1 << 18) -> bytes:
        with self._open(MAX_BYTES) as file:
            return self._read(file, size)

    def data(self, limit: int) -> bytes:
        with self._open(limit) as file:
            data = self._read(file, limit + 1)
        if len(data) > limit:
            raise self._too_large(limit)
        return data

    def lines(self) -> Iterator[str]:
        """The lines of UTF-8 text, without their ends."""
        number = total = 0
        with self._open(MAX_BYTES) as file:
            # Bad bytes are kept as surrogates, so that the error can name their line.
            text = io.TextIOWrapper(file, "utf-8-sig", "surrogateescape")
            while block := self._read(text, 1 << 20) + self._line_end(text):
                total += len(block)
                if total > MAX_BYTES:
                    raise self._too_large(MAX_BYTES)
                if bad := _NOT_UTF8.search(block):
                    cause = "this is not UTF-8 text. Save the file as UTF-8 and try again."
                    raise self.error(cause, number + block.count("\n", 0, bad.start()) + 1)
                lines = block.removesuffix("\n").split("\n")
                number += len(lines)
                yield from lines

    def _line_end(self, text: IO[str]) -> str:
        try:
            rest = text.readline(MAX_LINE)
        except _DAMAGE as error:
            raise self.error(f"the file cannot be unpacked ({error}).") from error
        if len(rest) == MAX_LINE:
            raise self.error(f"a line is longer than the limit of {MAX_LINE:,} characters.")
        return rest

    def _read(self, file: IO[AnyStr], size: int) -> AnyStr:
        try:
            return file.read(size)
        except _DAMAGE as error:
            raise self.error(f"the file cannot be unpacked ({error}).") from error

    def _open(self, limit: int) -> IO[bytes]:
        content = self.content
        if (len(content) if isinstance(content, bytes) else content.stat().st_size) > limit:
            raise self._too_large(limit)
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        if self.name.lower().endswith(".xz"):
            return lzma.open(file)
        if self.name.lower().endswith(".gz"):
            return cast(IO[bytes], gzip.open(file))
        return file.open("rb") if isinstance(file, Path) else file

    def _too_large(self, limit: int) -> InputError:
        return self.error(f"the file holds more than the limit of {limit >> 20:,} MB. Split it.")

    @property
    def _unpacked_name(self) -> PurePath:
        path = PurePath(self.name)
        return path.with_suffix("") if path.suffix.lower() in _PACKED else path


_DAMAGE = (lzma.LZMAError, gzip.BadGzipFile, zlib.error, EOFError)

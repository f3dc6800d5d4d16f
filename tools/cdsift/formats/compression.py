"""Decompress by content, and notice the damage that the decompressors pass over."""

import bz2
import io
import lzma
import re
from collections.abc import Callable
from typing import Any, BinaryIO

from xopen import xopen

_READ_BYTES = 1 << 17
_LARGEST_BGZF_BLOCK = 1 << 16
_BGZF_HEADER = re.compile(rb"\x1f\x8b\x08\x04.{6}\x06\x00BC\x02\x00(..)", re.DOTALL)
"""It ends with the block's size, less one."""

_Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor
_DECOMPRESSORS: dict[bytes, Callable[[], _Decompressor]] = {
    b"BZh": bz2.BZ2Decompressor,
    b"\xfd7zXZ\0": lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ),
}


class _CheckedEnd(io.RawIOBase):
    """Passes a file's bytes on, and raises EOFError if they end with a BGZF block that holds data.

    bgzip and BAM files end with an empty block. One that is cut between blocks is still valid gzip.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._tail = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._file.readinto(buffer)  # type: ignore[attr-defined]
        if size:
            newest = memoryview(buffer)[max(size - _LARGEST_BGZF_BLOCK, 0) : size]
            self._tail = (self._tail + newest)[-_LARGEST_BGZF_BLOCK:]
        elif self._ends_with_data_block():
            raise EOFError("it lacks the end-of-file block of bgzip and BAM")
        return size

    def _ends_with_data_block(self) -> bool:
        for header in _BGZF_HEADER.finditer(self._tail):
            if header.start() + int.from_bytes(header[1], "little") + 1 == len(self._tail):
                return any(self._tail[-4:])  # the size of the block's data
        return False


class _JoinedStreams(io.RawIOBase):
    """The data of bzip2 or xz streams that lie end to end.

    Python's own readers, which xopen uses, stop without a word at anything that does not start a sound stream.
    """

    def __init__(self, file: BinaryIO, new_decompressor: Callable[[], _Decompressor]) -> None:
        self._file = file
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            packed = b""
            if self._decompressor.eof:
                packed = self._start_of_next_stream()
                if not packed:
                    return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input:
                packed = self._file.read(_READ_BYTES)
                if not packed:
                    raise EOFError("it ends inside a stream, or has other data after one")
            if data := self._decompressor.decompress(packed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)

    def _start_of_next_stream(self) -> bytes:
        """Empty at the end of the file. Zeros may pad a stream."""
        packed = self._decompressor.unused_data.lstrip(b"\0")
        while not packed and (block := self._file.read(_READ_BYTES)):
            packed = block.lstrip(b"\0")
        return packed


def decompressed(file: BinaryIO) -> BinaryIO:
    """The data of a plain, gzip, bgzip, bzip2, xz or zstd file or pipe.

    Reading raises EOFError if it is truncated, and an error that `is_damage` knows if it is damaged.
    """
    checked = io.BufferedReader(_CheckedEnd(file))
    for magic, new_decompressor in _DECOMPRESSORS.items():
        if checked.peek().startswith(magic):
            return io.BufferedReader(_JoinedStreams(checked, new_decompressor))
    return xopen(checked, "rb", threads=0)


def is_damage(error: Exception) -> bool:
    """Whether a decompressor raised the error."""
    # Each codec has its own exception, and which codecs xopen uses depends on the machine.
    if type(error).__name__ in ("error", "IsalError", "LZMAError", "ZstdError"):
        return True
    return (
        isinstance(error, OSError) and error.errno is None
    )  # gzip's and bzip2's, with no system call behind

"""A path, an upload or an archive as a stream of bytes. Nothing is written to disk."""

import gzip
import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal, cast

from l1core.data import limits
from l1core.data.notes import listed, quoted
from l1core.errors import InputError
from l1core.paths import user_path

PathOrFile = str | os.PathLike[str] | bytes | IO[Any]
Format = Literal["text", "workbook", "parquet"]

_CHUNK = 1 << 20
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError)


@dataclass(frozen=True)
class Source:
    """An open file, unpacked as it is read."""

    stream: IO[bytes]
    name: str
    digest: str
    format: Format


@contextmanager
def open_source(path_or_file: PathOrFile) -> Iterator[Source]:
    """Open a file and tell its format by its contents. A caller's own file stays open."""
    is_path = isinstance(path_or_file, str | os.PathLike)
    name = Path(str(path_or_file if is_path else getattr(path_or_file, "name", "table"))).name
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(_binary(path_or_file))
            limits.check_size(stream.seek(0, os.SEEK_END), limits.MAX_FILE_BYTES, "The file holds")
            digest = hashlib.sha256()
            for chunk in chunks(stream):
                digest.update(chunk)
            stream = stack.enter_context(_unpacked(stream))
            yield Source(stream, name, digest.hexdigest(), _format(stream))
    except FileNotFoundError:
        raise InputError(f"There is no file {quoted(path_or_file)}. Check the path.") from None
    except MemoryError:
        raise InputError("The table does not fit in memory. Use a sample of its rows.") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise InputError(f"Cannot read {quoted(name)}: {cause}. Choose another copy.") from error


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Read a stream from its start, in pieces that end at a line's end where one is near."""
    stream.seek(0)
    size = 0
    while chunk := stream.read(_CHUNK) + stream.readline(_CHUNK):
        size += len(chunk)
        limits.check_size(size, limits.MAX_UNPACKED_BYTES, "The file unpacks to")
        yield chunk


def _binary(path_or_file: PathOrFile) -> IO[bytes]:
    if isinstance(path_or_file, str | os.PathLike):
        file = user_path(path_or_file).open("rb")
        if file.seekable():
            return file
        with file:
            return _binary(file)
    if isinstance(path_or_file, bytes):
        return io.BytesIO(path_or_file)
    if isinstance(path_or_file, io.BytesIO):
        return io.BytesIO(path_or_file.getvalue())
    if not hasattr(path_or_file, "read"):
        kind = type(path_or_file).__name__
        raise InputError(f"Expected a path, an open file or a DataFrame, not {kind}.")
    if path_or_file.seekable():
        limits.check_size(path_or_file.seek(0, 2), limits.MAX_FILE_BYTES, "The file holds")
        path_or_file.seek(0)
    content = path_or_file.read()
    return io.BytesIO(content.encode("utf-8-sig") if isinstance(content, str) else content)


def _start(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(10)
    stream.seek(0)
    return start


def _unpacked(stream: IO[bytes]) -> IO[bytes]:
    start = _start(stream)
    if start.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
    if not start.startswith(b"PK\x03\x04"):
        return stream
    archive = zipfile.ZipFile(stream)
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise InputError("The archive has a password. Unpack it and choose the table itself.")
    names = [name for name in archive.namelist() if not name.startswith("__MACOSX/")]
    if "[Content_Types].xml" in names or "content.xml" in names:
        return stream
    files = [name for name in names if not name.endswith("/")]
    if len(files) != 1:
        raise InputError(f"The archive holds {listed(files) or 'no file'}. Unpack the table first.")
    size = archive.getinfo(files[0]).file_size
    limits.check_size(size, limits.MAX_UNPACKED_BYTES, "The file unpacks to")
    return archive.open(files[0])


def _format(stream: IO[bytes]) -> Format:
    start = _start(stream)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    # A header may begin with PAR1, which is also a gene; Parquet goes on with a control byte.
    return "parquet" if start.startswith((b"PAR1\x15", b"PAR1\x19")) else "text"

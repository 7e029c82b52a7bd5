"""Writing a file whole or not at all."""

import os
import uuid

from l1core.data.notes import quoted
from l1core.errors import InputError
from l1core.paths import user_path


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside `path` and then rename, so that a failure leaves any old file as it was."""
    path = user_path(path)
    draft = path.parent / f".l1core-{uuid.uuid4().hex}.part"
    try:
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write {quoted(path)}: {error.strerror}. Choose another place."
        ) from error

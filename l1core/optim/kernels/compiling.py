"""How kernels are compiled, and how the compiled code is cached without going stale."""

import gc
import hashlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

ZERO = cast(int, np.int64(0))
"""Pass this to a kernel: a literal 0 would compile it a second time."""

_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_DIGEST = hashlib.sha256(_SOURCES).hexdigest()[:16]


def _compile(function: Function, *fastmath: str, **options: Any) -> Function:
    # Without reference counting (_nrt), handing a tuple of arrays to a kernel costs nothing.
    options |= {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(fastmath={"contract", *fastmath}, **options)(function))


def kernel(function: Function) -> Function:
    """Compile a function that only other compiled code calls."""
    return _compile(function, no_cpython_wrapper=True)


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use vector instructions."""
    return _compile(function, "reassoc", "nsz", no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """A kernel that is pasted into its callers.

    Only so can one return part of an array. It also suits those that call many others, since
    numba optimises all of a kernel's callees again each time it compiles a caller.
    """
    return _compile(function, inline="always")


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # numba notices edits to the function's own file only. It names the cache after the
    # function, so a digest of every kernel in that name covers the callees too.
    function.__qualname__ += f"_{_DIGEST}"
    dispatcher: Any = _compile(function, nogil=True, cache=True)
    dispatcher.compile = _without_garbage_collection()(dispatcher.compile)
    return cast(Function, dispatcher)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """The compiler makes millions of objects, and searching them adds a tenth to its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def when_compiling(announce: Callable[[], None]) -> AbstractContextManager[object]:
    """Within this context, call `announce` whenever a kernel is not found in the cache."""

    class Announcer(event.Listener):
        def on_start(self, event: object) -> None:
            announce()

        def on_end(self, event: object) -> None:
            pass

    listening: AbstractContextManager[object] = event.install_listener("numba:compile", Announcer())
    return listening

"""Silencing native libraries that write to stderr and have no setting to stop them."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_STDERR = 2
# Two threads at once would each restore what the other had set, and stderr would stay shut.
_REDIRECTING = threading.RLock()


@contextmanager
def without_stderr() -> Iterator[None]:
    with _REDIRECTING, Path(os.devnull).open("w") as nowhere:
        saved = os.dup(_STDERR)
        os.dup2(nowhere.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(saved, _STDERR)
            os.close(saved)


def import_ffmpeg_libraries() -> None:
    """On macOS, PyAV and OpenCV each define two capture classes that Puppet never uses.

    The Objective-C runtime would warn of crashes as the second of them loads.
    """
    if sys.platform == "darwin":
        with without_stderr():
            import_module("av")
            import_module("cv2")

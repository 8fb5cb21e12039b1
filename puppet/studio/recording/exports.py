"""Making files in a process of their own, which carries on if the studio closes."""

import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from puppet.formats import blamed_on
from puppet.studio.recording import export_job

# An export gives way to the studio, and outlives its console.
_ON_WINDOWS = ("BELOW_NORMAL_PRIORITY_CLASS", "CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")


class Export:
    """The process and the studio talk through files, so that neither needs the other."""

    def __init__(
        self, path: Path, then: Callable[[Path], object], work: Callable[..., None], *arguments: Any
    ):
        self.path, self.then, self.cancelled = path, then, False
        with blamed_on(Path(tempfile.gettempdir())):
            self._folder = Path(tempfile.mkdtemp(prefix="puppet-"))
            (self._folder / export_job.ORDER).write_bytes(pickle.dumps((work, (path, *arguments))))
        # -P keeps a folder called puppet in the working directory from standing in for this one.
        command = [sys.executable, "-P", "-m", export_job.__name__, str(self._folder)]
        quiet = subprocess.DEVNULL
        self._process = subprocess.Popen(
            command,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
            creationflags=sum(getattr(subprocess, flag, 0) for flag in _ON_WINDOWS),
        )
        self._progress = ("Starting", 0.0)

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def progress(self) -> tuple[str, float]:
        with suppress(OSError, ValueError):
            job, percent = (self._folder / export_job.PROGRESS).read_text().split()
            self._progress = (job, float(percent) / 100)
        return self._progress

    def cancel(self) -> None:
        self.cancelled = True
        (self._folder / export_job.CANCEL).touch()

    def finish(self) -> tuple[bool, str]:
        """Return whether the file was made, and what the process had to say."""
        report = self._folder / export_job.REPORT
        made = self._process.returncode == 0
        message = (
            report.read_text("utf-8") if report.exists() else "The export stopped unexpectedly."
        )
        shutil.rmtree(self._folder, ignore_errors=True)
        return made, message

    def leave(self) -> None:
        """Let it tidy up after itself."""
        (self._folder / export_job.ALONE).touch()
        if not self.running:
            self.finish()

"""Writing output files: the rule for replacing one, and writing it whole or not at all."""

import os
import shutil
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from puppet.errors import PuppetError
from puppet.formats.file_kinds import FileKind, identify_file
from puppet.formats.files import blamed_on, free_name
from puppet.formats.scratch import ScratchDirectory


class ReplacementError(PuppetError):
    """An output's path holds a file that must not be lost."""


def check_output(
    path: Path, kind: FileKind, inputs: Iterable[Path | None] = (), overwrite: bool = False
) -> None:
    """Raise `PuppetError` unless a file of this `kind` may be written to `path`.

    This is the one rule: a file replaces only an empty file, or one of its own kind. With
    `overwrite` it replaces any kind, but still none of the job's `inputs`.
    """
    with blamed_on(path):
        if not path.parent.is_dir():
            raise PuppetError(f"{path}: the folder {path.parent} does not exist")
        if path.is_dir():
            raise PuppetError(f"{path}: this is a folder")
        if not os.access(path.parent, os.W_OK):
            raise PuppetError(f"{path}: the folder {path.parent} is read-only")
        try:
            size = path.stat().st_size
        except FileNotFoundError:
            return
        if not path.is_file():
            raise PuppetError(f"{path}: this is a device or a pipe, and not a regular file")
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise PuppetError(f"{path}: this is also an input, and would be lost. Use another name")
        if size and not overwrite and (existing_kind := identify_file(path)) != kind:
            raise ReplacementError(
                f"{path}: this is {existing_kind}, and {kind} would replace it."
                " Use another name, or --overwrite"
            )


class OutputBatch:
    """Files in one directory, which take their names only if the `with` block succeeds."""

    def __init__(self, path: Path, kind: FileKind, overwrite: bool = False) -> None:
        self._path, self._kind, self._overwrite = path, kind, overwrite
        self._temporary_paths: dict[Path, Path] = {}
        # By real parent directory, since a rename is atomic only within one file system.
        self._directories: dict[Path, ScratchDirectory] = {}

    def add_file(self, path: Path) -> Path:
        """Return the temporary path to write in place of `path`."""
        parent = Path(os.path.realpath(path)).parent
        if parent not in self._directories:
            self._directories[parent] = ScratchDirectory(parent)
        temporary_path = self._directories[parent].create_file(path.suffix)
        with suppress(OSError):  # private content stays private while it is written
            temporary_path.chmod(path.stat().st_mode & 0o777 | 0o600)
        self._temporary_paths[path] = temporary_path
        return temporary_path

    @contextmanager
    def commit_on_success(self, exact_name: bool = False) -> Iterator[OutputBatch]:
        """Without `exact_name`, a file whose path has become unavailable is saved beside it."""
        with blamed_on(self._path):
            try:
                yield self
                for path, temporary_path in self._temporary_paths.items():
                    self._commit(temporary_path, path, exact_name)
            finally:
                for directory in self._directories.values():
                    directory.close()

    def _commit(self, temporary_path: Path, path: Path, exact_name: bool) -> None:
        target = Path(os.path.realpath(path))  # a symbolic link stays, and its target is replaced
        try:
            check_output(path, self._kind, overwrite=self._overwrite)
            copy_permissions(target, temporary_path)
            temporary_path.replace(target)
        # On Windows, a player or a spreadsheet that has the file open causes a PermissionError.
        except (PermissionError, ReplacementError) as error:
            if exact_name or not target.exists():
                raise
            temporary_path.replace(alternative := free_name(target))
            warnings.warn(
                f"{path} is {'in use' if isinstance(error, OSError) else 'now another file'},"
                f" so this is saved as {alternative.name}",
                stacklevel=1,
            )


@contextmanager
def write_atomically(
    path: Path, kind: FileKind, overwrite: bool = False, exact_name: bool = False
) -> Iterator[Path]:
    """Yield a temporary path, whose file becomes `path` only if the block succeeds."""
    check_output(path, kind, overwrite=overwrite)
    with OutputBatch(path, kind, overwrite).commit_on_success(exact_name) as batch:
        yield batch.add_file(path)


def copy_permissions(source: Path, destination: Path) -> None:
    """Copy the mode and owner, as far as `source` exists and the file system allows."""
    if sys.platform != "win32":  # whose only mode bit would stop the file from being deleted
        with suppress(OSError):
            status = source.stat()
            os.chown(destination, status.st_uid, status.st_gid)
        with suppress(OSError):
            shutil.copymode(source, destination)

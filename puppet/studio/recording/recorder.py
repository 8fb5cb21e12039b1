"""Starting and stopping takes, and offering those that a crash left unfinished."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from filelock import FileLock

from puppet.engine import Entity, FapEvent, Spoke
from puppet.errors import PuppetError
from puppet.mpeg4 import ClipData
from puppet.studio import folders
from puppet.studio.jobs import Jobs, in_a_process
from puppet.studio.notices import Notices
from puppet.studio.recording.journal import Journal, abandoned, discard
from puppet.studio.recording.rebuild import Finishing, rebuilt, save_take


class Recorder:
    def __init__(
        self,
        notices: Notices,
        jobs: Jobs,
        on_saved: Callable[[Path], None],
        finishing: Callable[[], Finishing],
    ) -> None:
        self.journal: Journal | None = None
        self._run: Journal | None = None
        self._journal_paths: list[Path] = []
        # Those that wait for the user: each with its lock, and what the disk had no room for.
        self.unfinished: dict[Path, tuple[FileLock, bytes]] = {}
        self._notices, self._jobs, self._on_saved = notices, jobs, on_saved
        self._finishing = finishing

    def offer_abandoned(self) -> None:
        self.unfinished = {path: (lock, b"") for path, lock in abandoned(folders.takes()).items()}
        if self.unfinished:
            what = (
                "A take was" if len(self.unfinished) == 1 else f"{len(self.unfinished)} takes were"
            )
            actions = {"Recover": self._finish_all}
            self._notices.warn(
                f"{what} being made when Puppet last closed.", dict(actions), lasting=True
            )

    def start(self, puppets: list[Entity]) -> Journal:
        self.journal = Journal(folders.takes(), puppets)
        self._journal_paths.append(self.journal.path)
        return self.journal

    def start_run(self, puppets: list[Entity]) -> None:
        """Also keep all that is performed until the studio closes."""
        self._run = Journal(folders.takes()[1:], puppets)
        self._journal_paths.append(self._run.path)

    @contextmanager
    def whole_run(self, close_session: Callable[[], None]) -> Iterator[ClipData | None]:
        """Close the session, and yield the run. On failure, say where each unsaved take is."""
        run = self._run
        try:
            close_session()
            if run:
                run.close()
            clip = rebuilt(run.path, bytes(run.unwritten)) if run else None
            yield clip and self._finishing().applied(clip)
        except (PuppetError, KeyboardInterrupt) as error:
            if not (paths := [str(path) for path in self._journal_paths if path.exists()]):
                raise
            reason = str(error).rstrip(".") or "interrupted"
            raise PuppetError(
                f"{reason}. The take is kept in {', '.join(paths)}: open the studio to recover it"
            ) from error
        if run:
            discard(run.path, run.lock)

    def keep(self, event: FapEvent | Spoke, performed: bool) -> None:
        for journal in filter(None, (self.journal, self._run if performed else None)):
            journal.keep(event)

    def write(self, weights: dict[str, float]) -> None:
        for journal in filter(None, (self.journal, self._run)):
            before = journal.problem
            journal.write(weights)
            if journal.problem and not before:
                self._notices.warn(journal.problem)

    def stop(self, weights: dict[str, float]) -> None:
        self.write(weights)
        if journal := self.journal:
            journal.close()
            self.journal = None
            self.unfinished[journal.path] = (journal.lock, bytes(journal.unwritten))
            self.finish(journal.path)

    def finish(self, path: Path) -> None:
        if path not in self.unfinished:  # both a notice and the panel offer it
            return
        lock, unwritten = self.unfinished.pop(path)
        places, finishing = folders.takes(), self._finishing()

        def save() -> Path | PuppetError | None:
            try:
                return in_a_process(save_take, path, unwritten, places, finishing)
            except PuppetError as error:
                return error

        def saved(result: Path | PuppetError | None) -> None:
            if isinstance(result, PuppetError):
                self.unfinished[path] = (lock, unwritten)
                self._notices.warn(result, {"Try again": partial(self.finish, path)}, lasting=True)
                return
            discard(path, lock)
            if result:
                print(f"Wrote {result}")
                self._on_saved(result)

        self._jobs.start("Saving the take", save, saved, vital=True)

    def _finish_all(self) -> None:
        for path in list(self.unfinished):
            self.finish(path)

    def discard(self, path: Path) -> None:
        discard(path, self.unfinished.pop(path)[0])

    def close(self) -> None:
        for lock, _ in self.unfinished.values():
            lock.release()

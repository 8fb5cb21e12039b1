"""What can be done with finished takes: watch, trim, export, rename and delete them."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from puppet.api.clip import load
from puppet.api.scene import Scene
from puppet.errors import PuppetError, cause
from puppet.formats import free_name
from puppet.formats.clip_audio import find_stored_audio, is_shared
from puppet.formats.frame_names import is_sequence
from puppet.mpeg4 import ClipData
from puppet.studio import folders
from puppet.studio.jobs import Job, Jobs, in_a_process
from puppet.studio.notices import Notices
from puppet.studio.recording import export_job, library
from puppet.studio.recording.exports import Export
from puppet.studio.recording.review import Loaded, Review, load_take
from puppet.studio.settings import Settings
from puppet.studio.wardrobe import Wardrobe

MAX_EXPORTS = 4


class Shelf:
    def __init__(
        self,
        settings: Settings,
        notices: Notices,
        jobs: Jobs,
        wardrobe: Wardrobe,
        clear_the_stage: Callable[[], None],
        is_on_air: Callable[[], bool],
    ) -> None:
        self.takes = library.entries()
        self.review: Review | None = None
        self.exports: list[Export] = []
        self.newest: Path | None = None  # of this run
        self.show: Callable[[Path], object] = print  # opens a file or folder for the user
        self._settings, self._notices, self._jobs = settings, notices, jobs
        self._wardrobe, self._clear_the_stage = wardrobe, clear_the_stage
        self._is_on_air = is_on_air
        self._opening: Job | None = None
        self._amending: dict[Path, Job] = {}

    def refresh(self) -> None:
        self.takes = library.entries()

    def add(self, path: Path) -> None:
        self.refresh()
        self.newest = path
        actions = {"Watch": partial(self.open, path), "Save video": partial(self.export, path)}
        self._notices.tell("Your take is saved.", dict(actions))

    def open(self, path: Path) -> None:
        def opened(loaded: Loaded) -> None:
            self._clear_the_stage()
            self.close_review()
            self.review = Review(path, loaded, self._settings.output or None)
            self._mute_on_air()
            self.review.play(time.perf_counter())
            for problem in loaded.problems:
                self._notices.warn(problem)

        self._clear_the_stage()
        self.close_review()
        self._opening = self._jobs.start(
            f"Opening {path.name}", self._after_amending(load_take, path), opened
        )

    def close_review(self) -> None:
        self._jobs.forget(self._opening)
        if review := self.review:
            self.keep_trim()
            review.close()
            self.review = None

    def keep_trim(self) -> None:
        """A trim loses nothing, so the studio's own takes keep it unasked."""
        if (
            (review := self.review)
            and review.trim != review.stored_trim
            and library.is_own(review.path)
        ):
            review.stored_trim = review.trim
            self._amend(review.path, trim=review.trim)

    def keep_weights(self) -> None:
        if review := self.review:
            review.stored_weights = review.edited().weights
            review.stored_drive = review.clip.drive
            self._amend(review.path, weights=review.stored_weights, drive=review.stored_drive)

    def export(self, path: Path, extension: str = ".mp4", see_through: bool = False) -> None:
        """Export a take as the stage shows it, beside it or else among the takes."""

        def start(clip: ClipData) -> None:
            folder = path.parent if library.is_own(path) else folders.for_new_files()
            scene = self._scene(1 + len(clip.others), see_through)
            output = folder / (path.stem + extension)
            if extension == ".png":
                output = free_name(folder / f"{path.stem}-frames") / "%05d.png"
            self._start(output, self._exported, export_job.save_clip, clip, scene)

        if self.review and self.review.path == path:
            self.review.pause()
            start(self.review.edited())
        else:
            self._jobs.start(
                f"Opening {path.name}",
                self._after_amending(load, path),
                lambda clip: start(clip.data),
                vital=True,
            )

    def export_script(self, name: str, text: str, options: dict[str, Any]) -> None:
        path = folders.for_new_files() / f"{folders.file_name(name)}.mp4"
        weights = dict(self._settings.weights)
        self._start(
            path, self._exported, export_job.save_script, text, options, weights, self._scene(1)
        )

    def lipsync(self, sound: Path) -> None:
        def made(path: Path) -> None:
            self.refresh()
            self.newest = path
            self.open(path)

        self._start(
            folders.for_new_files() / f"{sound.stem}.json",
            made,
            export_job.save_lipsync,
            sound.resolve(),
        )

    def rename(self, path: Path, typed: str) -> None:
        self._check_idle(path)
        renamed = library.rename(path, typed)
        if self.review and self.review.path == path:
            self.review.path = renamed
        self.newest = renamed if self.newest == path else self.newest
        self.refresh()

    def delete(self, path: Path) -> None:
        """It goes to the system's bin. So does its audio, unless another clip uses it."""
        from send2trash import send2trash

        self._check_idle(path)
        if self.review and self.review.path == path:
            self.review.stored_trim = self.review.trim
            self.close_review()
        audio_path = find_stored_audio(path)
        try:
            send2trash(path)
            if audio_path and not is_shared(audio_path, path):
                send2trash(audio_path)
        except OSError as error:
            raise PuppetError(
                f"{path.name} could not be moved to the bin: {cause(error)}"
            ) from error
        self.newest = None if self.newest == path else self.newest
        self.refresh()

    def update(self) -> None:
        self._mute_on_air()
        for export in [export for export in self.exports if not export.running]:
            self.exports.remove(export)
            made, message = export.finish()
            if message and not export.cancelled:
                self._notices.warn(message)
            if made:
                export.then(export.path)

    def close(self) -> None:
        for export in self.exports:
            export.leave()

    def _mute_on_air(self) -> None:
        """A stream captures Puppet's audio, so a take plays silently unless the user asks."""
        if (review := self.review) and review.has_audio:
            should_mute = self._is_on_air() and not review.is_audio_requested
            if should_mute and not review.is_muted:
                self._notices.tell(
                    "The take is muted, so that your viewers do not hear it.",
                    {"Play its sound": partial(setattr, review, "is_audio_requested", True)},
                )
            review.set_muted(should_mute, time.perf_counter())

    def _scene(self, faces: int, see_through: bool = False) -> Scene:
        width, height = (side + side % 2 for side in self._settings.size)
        scene = self._wardrobe.scene(faces, (width, height))
        if see_through:
            scene.view.background = (0, 0, 0, 0)
        elif isinstance(colour := scene.view.background, tuple):
            scene.view.background = (*colour[:3], 1.0)
        return scene

    def _start(
        self, path: Path, then: Callable[[Path], object], work: Callable[..., None], *rest: Any
    ) -> None:
        if len(self.exports) >= MAX_EXPORTS:
            raise PuppetError(
                f"{MAX_EXPORTS} files are being made already. Wait for one to finish."
            )
        folders.made(path.parent)
        self.exports.append(
            Export(free_name(path, [e.path for e in self.exports]), then, work, *rest)
        )

    def _exported(self, path: Path) -> None:
        print(f"Wrote {path}")
        path = path.parent if is_sequence(path) else path
        actions = {"Open": partial(self.show, path), "Show folder": partial(self.show, path.parent)}
        self._notices.tell(f"Saved {path.name}", dict(actions))

    def _amend(self, path: Path, **changes: object) -> None:
        work = self._after_amending(library.amend, path, changes)
        self._amending[path] = self._jobs.start("Saving the take", work, lambda _: None, vital=True)

    def _after_amending(
        self, work: Callable[..., Any], path: Path, *rest: Any
    ) -> Callable[[], Any]:
        earlier = self._amending.get(path)

        def in_turn() -> Any:
            if earlier:
                earlier.future.exception()
            small = path.exists() and path.stat().st_size < 2**20
            return work(path, *rest) if small else in_a_process(work, path, *rest)

        return in_turn

    def _check_idle(self, path: Path) -> None:
        if path in self._amending and not self._amending[path].future.done():
            raise PuppetError("That take is being saved. Try again in a moment.")

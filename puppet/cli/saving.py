"""The options that every command with outputs shares."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from puppet.api.baking import check_span, spanned
from puppet.api.export import PICTURES, check_outputs, export, is_clip_path
from puppet.api.look import Look
from puppet.api.scene import Scene
from puppet.mpeg4 import DEFAULT_RATE, settled_weights

if TYPE_CHECKING:
    from puppet.api.clip import Clip


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def scene_of(arguments: Namespace) -> Scene:
    return Scene(Look(**given(arguments, *(field.name for field in fields(Look)))))


class Saving:
    """Making one refuses now what would otherwise fail after the tracking."""

    def __init__(
        self, arguments: Namespace, *inputs: Path | None, outputs: list[Path] | None = None
    ) -> None:
        self.scene, self.outputs = scene_of(arguments), outputs or arguments.outputs or []
        self.weights = settled_weights(dict(arguments.weights or []))
        self._span = arguments.start, arguments.end
        self._overwrite = arguments.overwrite
        check_span(*self._span)
        check_outputs(self.outputs, self.scene, [*inputs, arguments.profile], self._overwrite)
        kinds = {path.suffix.lower() for path in self.outputs}
        if kinds & {*PICTURES}:
            from puppet.api.filming import check_filming

            check_filming(self.scene)
        elif ".glb" in kinds:
            self.scene.rigs(1)

    def save(self, clip: Clip, outputs: list[Path] | None = None) -> None:
        data = replace(spanned(clip.data, *self._span), weights=clip.weights | self.weights)
        export(data, outputs or self.outputs, self.scene, True, self._overwrite, _report_written)

    def select_speech_rate(self) -> float | None:
        """Return the frame rate for speech. A master beside a preview is never coarse."""
        fps, is_clip = self.scene.look.fps, [*map(is_clip_path, self.outputs)]
        if fps is None or (any(is_clip) and not all(is_clip) and fps < DEFAULT_RATE):
            return None
        return float(fps)


def _report_written(path: Path) -> None:
    with suppress(BrokenPipeError):  # a closed pipe must not stop the outputs that remain
        print(f"Wrote {path}")

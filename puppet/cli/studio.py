"""Opening the studio with the command line's options."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from puppet.api.clip import Clip
from puppet.api.driving import settled_drive
from puppet.api.scene import Scene
from puppet.api.speaking import pronunciations
from puppet.cli.saving import Saving
from puppet.errors import PuppetError
from puppet.speech.utterance import Manner
from puppet.speech.voices import check_voice_name
from puppet.studio import Options, Session, run_headless
from puppet.studio.settings import SCALES


def open_studio(arguments: Namespace, saving: Saving) -> None:
    look, weights = saving.scene.look, saving.weights
    options = Options(
        arguments.source,
        arguments.headless,
        arguments.tracker,
        arguments.profile,
        look,
        _settings(arguments, saving.scene, weights),
        pronunciations(arguments.pronounce),
        keep_all=bool(arguments.outputs),
        sends=arguments.sends or (),
    )
    session = Session(options)
    try:
        if arguments.headless:
            run_headless(session)
        else:
            from puppet.studio.window import run_window

            run_window(session, arguments.size)
    finally:
        with session.recorder.whole_run(session.close) as everything:
            if everything is not None:
                faces = 1 + len(everything.others)
                worn = session.wardrobe.scene(faces, look.size)
                view = replace(worn.view, mirror=look.mirror)
                saving.scene, saving.weights = Scene(look, worn.rigs(faces), view), {}
                saving.save(Clip.of(everything))
    if arguments.outputs and everything is None:
        raise PuppetError(f"{arguments.outputs[0]}: not written, because nothing was performed")


def _settings(arguments: Namespace, scene: Scene, weights: dict[str, float]) -> dict[str, Any]:
    """Return what was asked for by the names of the studio's settings, after checking it."""
    names = ("faces", "mirror", "voice", "rate", "volume", "scale", "style", "background", "size")
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    Manner(given.get("rate", 1), given.get("volume", 1))
    if "voice" in given:
        check_voice_name(given["voice"])
    if not SCALES[0] <= given.get("scale", 1) <= SCALES[1]:
        raise PuppetError(f"scale {given['scale']:g}: it must be from {SCALES[0]} to {SCALES[1]}")
    settled = {"style": scene.view.style, "size": list(scene.look.size)}
    if not isinstance(scene.view.background, tuple):
        settled["background"] = str(Path(scene.look.background).resolve())
    given |= {name: value for name, value in settled.items() if name in given}
    if arguments.drive is not None:
        given["drive"] = settled_drive(arguments.drive)
    return given | ({"weights": weights} if weights else {})

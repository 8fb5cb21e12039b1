"""`puppet doctor`: try each thing that Puppet needs from the machine."""

import platform
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib.metadata import version

from puppet.errors import PuppetError


def _opengl() -> str:
    from puppet.render import View, offscreen_stage

    with offscreen_stage(View((16, 16), (0, 0, 0, 1))) as stage:
        return f"{stage.context.version_code / 100:g} on {stage.context.info['GL_RENDERER']}"


def _models() -> str:
    from puppet.vision.neural import NeuralLocator, NoModelError
    from puppet.vision.neural.model import fetch_model

    try:
        NeuralLocator()
    except NoModelError as error:
        return f"the classic tracker's alone. {error}"
    return str(fetch_model())


def _camera() -> str:
    from puppet.vision.sources import camera_names, open_camera

    with closing(open_camera()) as camera:
        height, width, _ = next(iter(camera)).rgb.shape
    listed = ", ".join(f"{index} ({name})" for index, name in camera_names().items())
    return f"{listed}; {camera.name} gives {width}x{height}"


def _devices(capture: bool) -> str:
    from puppet.speech.live.devices import device_names

    if not (names := device_names(capture)):
        raise PuppetError(f"No {'microphone' if capture else 'output device'} was found")
    return ", ".join(names)


def _voices() -> str:
    from puppet.speech import espeak
    from puppet.speech.voices import hub

    natural = ", ".join(hub.installed()) or f"{hub.DEFAULT} downloads when first used"
    return f"eSpeak NG in {len(espeak.languages())} languages and accents; {natural}"


# What still works without each. Puppet cannot do its job without those that have no such line.
_CHECKS: dict[str, tuple[Callable[[], str], str]] = {
    "OpenGL": (_opengl, ""),
    "Models": (_models, ""),
    "Camera": (_camera, "Videos and photos still work."),
    "Sound": (partial(_devices, False), "Rendered videos still keep their sound."),
    "Mic": (partial(_devices, True), "Typed text and recordings still work."),
    "Voices": (_voices, "Recordings can still be lip-synced."),
}


def examine() -> None:
    print(f"Puppet {version('puppet')}, Python {platform.python_version()}, {platform.platform()}")
    failed = []
    for name, (check, consolation) in _CHECKS.items():
        try:
            verdict, detail = "ok", check()
        except PuppetError as error:
            verdict = "missing" if consolation else "FAILED"
            detail = f"{str(error).rstrip('.')}. {consolation}".strip()
            failed += [] if consolation else [name]
        print(f"{name:8}{verdict:9}{detail}", flush=True)
    if failed:
        raise PuppetError(f"{' and '.join(failed)} failed the check")

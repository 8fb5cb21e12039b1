"""One function for each command. Each imports only what it needs."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import puppet
from puppet.api.driving import driven, settled_drive
from puppet.cli.saving import Saving, given, scene_of
from puppet.errors import PuppetError

if TYPE_CHECKING:
    from puppet.speech.live import Speaker


def track(arguments: Namespace) -> None:
    from puppet.cli import tracking

    tracking.track(arguments)


def say(arguments: Namespace) -> None:
    from puppet.cli.texts import text_to_say

    if arguments.list_voices:
        for name, description in puppet.voices().items():
            print(f"{name:28} {description}")
        return
    saving = Saving(arguments, arguments.file, arguments.over, arguments.pronounce)
    text = text_to_say(arguments.text, arguments.file)
    if arguments.outputs:
        options = given(arguments, "voice", "rate", "volume", "pronounce", "over", "at")
        saving.save(puppet.say(text, **options, fps=saving.select_speech_rate(), progress=True))
    elif arguments.over or arguments.at:
        raise PuppetError("--over makes a new clip, so it needs -o, as in -o spoken.json")
    else:
        from puppet.studio.recital import recite

        with closing(_speaker(arguments)) as speaker:
            recite(text, speaker, saving.scene, saving.weights)


def lipsync(arguments: Namespace) -> None:
    from puppet.cli.texts import transcript

    text, file = transcript(arguments.text)
    saving = Saving(arguments, arguments.audio, file, arguments.over, arguments.pronounce)
    options = given(arguments, "language", "pronounce", "over", "at")
    options["fps"] = saving.select_speech_rate()
    clip = puppet.lipsync(arguments.audio, text=text, **options, progress=True)
    saving.save(clip)


def export(arguments: Namespace) -> None:
    # Attaching audio is the one edit that a clip takes in place.
    is_edit = arguments.sound and arguments.fps is None
    saving = Saving(arguments, arguments.sound, None if is_edit else arguments.clip)
    clip = puppet.load(arguments.clip, profile=arguments.profile, sound=arguments.sound)
    if arguments.drive is not None:
        clip.data = driven(clip.data, settled_drive(arguments.drive))
    saving.save(clip)


def learn(arguments: Namespace) -> None:
    print(
        puppet.learn(arguments.folder, arguments.profile, tracker=arguments.tracker, progress=True)
    )
    print(f"Wrote {arguments.profile}")


def calibrate(arguments: Namespace) -> None:
    if "://" in arguments.video:
        print(f"Listening on {arguments.video}. Relax, and look at your screen.", flush=True)
    puppet.calibrate(
        arguments.video,
        arguments.new_profile,
        tracker=arguments.tracker,
        progress=True,
        overwrite=arguments.overwrite,
    )
    print(f"Wrote {arguments.new_profile}")


def inspect(arguments: Namespace) -> None:
    puppet.inspect(arguments.image, arguments.output, overwrite=arguments.overwrite)
    print(f"Wrote {arguments.output}")


def rig(arguments: Namespace) -> None:
    puppet.rig(arguments.mesh, arguments.output, overwrite=arguments.overwrite)
    print(f"Wrote {arguments.output}")


def template(arguments: Namespace) -> None:
    from puppet.api.avatars import write_template

    write_template(scene_of(arguments), arguments.output, arguments.lines, arguments.overwrite)
    print(f"Wrote {arguments.output}")


def doctor(arguments: Namespace) -> None:
    from puppet.cli.doctor import examine

    examine()


def studio(arguments: Namespace) -> None:
    from puppet.cli.studio import open_studio

    saving = Saving(arguments, Path(arguments.source) if arguments.source else None)
    open_studio(arguments, saving)


def _speaker(arguments: Namespace) -> Speaker:
    from puppet.api.speaking import pronunciations
    from puppet.speech.live import Speaker
    from puppet.speech.utterance import Manner
    from puppet.speech.voices import check_voice_name

    if arguments.voice is not None:
        check_voice_name(arguments.voice)
    manner = Manner(**given(arguments, "rate", "volume"))
    return Speaker(arguments.voice, manner, pronunciations(arguments.pronounce))

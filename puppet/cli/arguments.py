"""The command line's grammar. It imports nothing heavy, so that `--help` is instant."""

import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from puppet.errors import PuppetError
from puppet.resources import HEAD_NAMES


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise PuppetError(f"{message}. See `{self.prog} --help`")


def parse(argv: Sequence[str]) -> Namespace:
    studio = _Parser(
        prog="puppet",
        usage="puppet [options]\n       puppet COMMAND ...",
        description="Puppet a 3D head with your face. With no command, it opens the studio.",
    )
    studio.add_argument(
        "--source",
        metavar="CAMERA|VIDEO|CLIP|URL",
        help="a camera's number, a file to play in its place, microphone, or a link to listen on:"
        " vmc://, livelink://, ifacialmocap://PHONE or fap://",
    )
    studio.add_argument(
        "--send",
        dest="sends",
        action="append",
        metavar="URL",
        help="vmc://HOST:PORT, livelink://, fap:// or camera:// (a virtual camera); may repeat",
    )
    studio.add_argument(
        "--headless", action="store_true", help="no window; a file plays once, in real time"
    )
    studio.add_argument(
        "--scale", type=float, metavar="X", help="the size of the controls, such as 2"
    )
    _add_outputs(studio, "record everything until the studio closes", required=False)
    _add_tracking(studio)
    _add_voice(studio)
    _add_look(studio)
    commands = studio.add_subparsers(
        dest="command", metavar="COMMAND", title="commands", prog="puppet"
    )

    def command(name: str, summary: str) -> ArgumentParser:
        # With no defaults of its own, a command keeps the options that came before its name.
        return commands.add_parser(
            name, help=summary, description=summary, argument_default=SUPPRESS
        )

    track = command("track", "turn videos or photos of a face into animations")
    track.add_argument("videos", type=Path, nargs="+", metavar="VIDEO")
    _add_outputs(track, "where to write, with {name} for each video's, or else a folder")
    track.add_argument(
        "--points", action="store_true", default=False, help="add the feature points to a .json"
    )
    _add_tracking(track)
    _add_look(track)

    say = command("say", "make the head speak some text, in a window or to files")
    text = say.add_mutually_exclusive_group()
    text.add_argument(
        "text",
        nargs="?",
        default=None,
        metavar="TEXT",
        help="which may hold tags such as [happy] and [pause 0.5]; - or nothing reads stdin",
    )
    text.add_argument("-f", "--file", type=Path, default=None, help="read the text from a file")
    text.add_argument("--list-voices", action="store_true", default=False, help="and say nothing")
    _add_outputs(say, "where to write, in place of a window", required=False)
    _add_voice(say)
    _add_over(say)
    _add_look(say)

    lipsync = command("lipsync", "make the head mouth a recording of speech")
    lipsync.add_argument("audio", type=Path, metavar="AUDIO")
    _add_outputs(lipsync, "where to write")
    lipsync.add_argument(
        "--text", default=None, metavar="TRANSCRIPT", help="what is said, or a file that holds it"
    )
    lipsync.add_argument(
        "--language", default="en-us", metavar="CODE", help="such as fr or de, if it is not English"
    )
    _add_pronounce(lipsync)
    _add_over(lipsync)
    _add_look(lipsync)

    export = command("export", "render or convert a .json, .fap or Live Link .csv clip")
    export.add_argument("clip", type=Path, metavar="CLIP")
    _add_outputs(export, "where to write")
    export.add_argument(
        "--sound", type=Path, default=None, metavar="FILE", help="a recording to attach to the clip"
    )
    _add_person(export)
    _add_look(export)

    calibrate = command("calibrate", "store a person's resting face")
    calibrate.add_argument(
        "video",
        metavar="SOURCE",
        help="a video, photo or clip, or a link such as livelink://0.0.0.0",
    )
    calibrate.add_argument(
        "-o",
        "--output",
        dest="new_profile",
        type=Path,
        required=True,
        metavar="PROFILE",
        help="the profile to write, such as me.json",
    )
    _add_tracker(calibrate)

    learn = command("learn", "teach Puppet how one person makes each expression")
    learn.add_argument(
        "folder",
        type=Path,
        metavar="FOLDER",
        help="videos, photos or clips named like happy-1.mp4: neutral, happy, sad, angry, fear,"
        " disgust or surprise",
    )
    learn.add_argument("--profile", type=Path, required=True, help="to make, or to add to")
    _add_tracker(learn)

    inspect = command("inspect", "draw each step of the classic tracker on a photo")
    inspect.add_argument("image", type=Path, metavar="IMAGE")
    inspect.add_argument("-o", "--output", type=Path, required=True, metavar="SHEET.png")

    rig = command("rig", "give a bare head (.obj, .glb or .ply) a face that moves")
    rig.add_argument("mesh", type=Path, metavar="MESH")
    rig.add_argument("-o", "--output", type=Path, required=True, metavar="AVATAR.glb")

    template = command("template", "write an avatar's skin as a picture, to paint on for --skin")
    template.add_argument("-o", "--output", type=Path, required=True, metavar="SKIN.png")
    template.add_argument(
        "--lines", action="store_true", default=False, help="only the UV layout, for a layer above"
    )
    _add_avatar(template)

    for parser in (calibrate, inspect, rig, template):
        _add_overwrite(parser)

    command("doctor", "check the camera, OpenGL, sound, voices and models")
    studio.set_defaults(tracker="neural")
    given = studio.parse_args(argv)
    if given.command and given.sends:
        studio.error(f"--send is for the studio, and not for {given.command}")
    given.avatar, *given.partners = given.avatars or [None]
    return given


def _add_outputs(parser: ArgumentParser, purpose: str, required: bool = True) -> None:
    kinds = (
        ".mp4, .webm, .gif, .png (the last frame, or every frame with %%04d in its name), .json,"
        " .fap, .csv (Live Link), .glb, .vrma, .tsv (Rhubarb), .wav, .srt"
    )
    parser.add_argument(
        "-o",
        "--output",
        dest="outputs",
        type=Path,
        action="append",
        required=required,
        metavar="OUT",
        help=f"{purpose}: {kinds}; may repeat",
    )
    for name, which in (("start", "from"), ("end", "up to")):
        parser.add_argument(
            f"--{name}", type=float, metavar="SECONDS", help=f"write only {which} here"
        )
    _add_overwrite(parser)


def _add_overwrite(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="let an output replace a recording, or a file of another kind",
    )


def _add_tracker(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tracker",
        metavar="METHOD",
        help="neural (the default), or classic, which needs no download",
    )


def _add_tracking(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--faces", type=int, metavar="N", help="follow up to 4 people, each with a puppet"
    )
    _add_tracker(parser)
    _add_person(parser)


def _add_person(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", type=Path, metavar="FILE", help="from `puppet calibrate` or `puppet learn`")
    add(
        "--drive",
        metavar="faps|emotion",
        help="copy the face (the default), play clean expressions, or blend from 0 to 1",
    )


def _add_voice(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--voice", metavar="NAME", help="espeak, espeak:LANGUAGE, system, or a Piper voice")
    add("--rate", type=float, metavar="X", help="how fast to speak, from 0.5 to 2.5 (default 1)")
    add("--volume", type=float, metavar="X", help="from 0 to 2 (default 1)")
    _add_pronounce(parser)


def _add_pronounce(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pronounce", type=Path, metavar="FILE", help="lines such as: Siobhan = shiv-awn"
    )


def _add_over(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--over", type=Path, default=None, metavar="CLIP", help="a take to lay the speech over")
    add("--at", type=float, default=0.0, metavar="SECONDS", help="where in that take it starts")


def _add_avatar(parser: ArgumentParser) -> None:
    heads = ", ".join(HEAD_NAMES)
    parser.add_argument(
        "--avatar",
        dest="avatars",
        action="append",
        metavar="NAME|FILE",
        help=f"{heads}, or a .vrm, .glb or .gltf; again for each further face",
    )
    parser.add_argument(
        "--skin", metavar="COLOUR|IMAGE", help="a skin tone, or a picture from `puppet template`"
    )


def _add_look(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--weight",
        dest="weights",
        type=_weight,
        action="append",
        metavar="NAME=X",
        help="exaggerate all, brows, eyes, cheeks, mouth, head or one FAP; may repeat",
    )
    _add_avatar(parser)
    add("--hair", metavar="COLOUR", help="the colour of the hair and brows")
    add("--eyes", metavar="COLOUR", help="the colour of the irises")
    add("--style", help="soft (the default), toon or wireframe")
    add("--size", type=_size, metavar="WxH", help="in pixels (default 1280x720)")
    add("--fps", type=_rate, help="frames a second (default: a clip's own; 30 in the studio)")
    add(
        "--mirror",
        action=BooleanOptionalAction,
        help="move as a reflection would (default: only live, in the studio)",
    )
    add(
        "--background",
        metavar="COLOUR|IMAGE",
        help="such as green, #00ff00, room.jpg or transparent",
    )


def _weight(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    try:
        return name, float(value)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not like mouth=1.5") from None


def _size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)):
        raise ArgumentTypeError(f"{text!r} is not like 1280x720")
    return int(match[1]), int(match[2])


def _rate(text: str) -> float:
    over, _, under = text.partition("/")
    try:
        return float(over) / float(under or 1)
    except ValueError, ZeroDivisionError:
        raise ArgumentTypeError(f"{text!r} is not like 30 or 29.97") from None

"""What the command line asks of the studio, and setting the stage by it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from puppet.api.appearance import dressed
from puppet.api.clip import READERS, load
from puppet.api.look import Look
from puppet.links import is_link
from puppet.rigging.opening import open_avatar
from puppet.speech.script import Pronunciations
from puppet.studio.driver import Driver
from puppet.studio.settings import Settings
from puppet.studio.voice_desk import VoiceDesk
from puppet.studio.wardrobe import Wardrobe, avatar_name
from puppet.vision.sources import open_camera

MICROPHONE = ("microphone", "mic")


@dataclass(frozen=True)
class Options:
    """What the command line asks for. It holds for this run, over what the studio remembers."""

    source: str | None = None
    headless: bool = False
    tracker: str = "neural"
    profile: Path | None = None
    look: Look = field(default_factory=Look)
    settings: dict[str, Any] = field(default_factory=dict)
    names: Pronunciations = field(default_factory=Pronunciations)
    keep_all: bool = False
    sends: Sequence[str] = ()


def dress(look: Look, settings: Settings, wardrobe: Wardrobe) -> None:
    """What is named is loaded at once, so that a fault in it is the command's one message."""
    given = {role: getattr(look, role) for role in ("skin", "hair", "eyes")}
    colours = {role: str(colour) for role, colour in given.items() if colour}
    if not (look.avatar or colours):
        return
    first = look.avatar or next(iter(settings.avatars), None) or wardrobe.name(0)
    for place, name in enumerate([first, *look.partners]):
        bare = open_avatar(name)
        if colours and place == 0:
            dressed(bare, look)
            settings.colours.setdefault(avatar_name(name), {}).update(colours)
        wardrobe.put_on(avatar_name(name), bare, place)


def open_source(options: Options, settings: Settings, driver: Driver, voice: VoiceDesk) -> None:
    """Raise for a source that was named and cannot be opened."""
    source, repeat = options.source, not options.headless
    if source and source.lower() in MICROPHONE:
        voice.listen(moves_lips=True)
    elif source and is_link(source):
        driver.use_link(source)
    elif source and Path(source).suffix.lower() in READERS:
        clip = load(source, profile=options.profile).data
        settings.weights = clip.weights | options.settings.get("weights", {})
        driver.use_clip(clip, Path(source).name, repeat)
    elif source and not (source.isdecimal() and len(source) < 6):
        driver.use_video(Path(source), repeat)
    elif source or options.headless:
        driver.use_pictures(open_camera(int(source) if source else None))
    else:
        driver.start_with_a_camera()

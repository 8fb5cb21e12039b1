"""What a file that is dropped on the window, or picked in it, is for."""

from functools import partial
from pathlib import Path

from puppet.api.clip import READERS
from puppet.errors import PuppetError
from puppet.formats import FileKind, blamed_on, check_input, free_name
from puppet.formats.file_kinds import identify_file
from puppet.formats.media import find_video_stream, open_media
from puppet.formats.text import read_text
from puppet.rigging.opening import GLTF_FILES, MESH_FILES
from puppet.studio.profiles import profile_path
from puppet.studio.session import Session
from puppet.vision.profile import load_profile

AVATARS = GLTF_FILES + MESH_FILES
PICTURES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".bmp",
    ".tif",
    ".tiff",
    ".tga",
    ".heic",
    ".heif",
    ".avif",
)
VIDEOS = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".m4v", ".mpg", ".mpeg", ".wmv", ".gif")
SOUNDS = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".aac", ".aif", ".aiff", ".wma")
TEXTS = (".txt", ".md")


def open_file(session: Session, path: Path) -> str:
    """Return the panel that has to do with it."""
    check_input(path)
    kind = path.suffix.lower()
    if kind in AVATARS:
        session.leave_rig_view()
        session.wardrobe.wear(path)
        return "Avatar"
    if kind in PICTURES:
        before = session.settings.background
        session.wardrobe.use_background(str(path.resolve()))
        undo = partial(session.wardrobe.use_background, before)
        session.notices.tell(f"{path.name} is now the background.", {"Undo": undo})
        return "Avatar"
    if kind in TEXTS:
        before, session.settings.script = session.settings.script, read_text(path)
        undo = partial(setattr, session.settings, "script", before)
        session.notices.tell(
            f"{path.name} is now the script.", {"Undo": undo}, lasting=bool(before)
        )
        return "Speak"
    if kind == ".json" and _is_profile(path):
        profile = load_profile(path)
        session.settings.profile = _new_profile_name(path.stem)
        session.coach.keep_profile(profile)
        return "Face"
    if kind in READERS:
        session.shelf.open(path)
        return "Record"
    if kind in SOUNDS or not _has_video(path):
        session.shelf.lipsync(path)
        return "Record"
    session.go_live()
    session.driver.use_video(path)
    return "Face"


def _is_profile(path: Path) -> bool:
    with blamed_on(path):
        return identify_file(path) == FileKind.PROFILE


def _new_profile_name(name: str) -> str:
    return free_name(profile_path(name)).stem


def _has_video(path: Path) -> bool:
    with open_media(path, "an avatar, video, sound, picture or clip") as container:
        has_video = find_video_stream(container) is not None
        if not has_video and not container.streams.audio:
            raise PuppetError(f"{path}: it holds no picture or sound")
        return has_video

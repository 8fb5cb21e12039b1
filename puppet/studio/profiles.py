"""The people who use this studio, each with a file of their resting face and ranges."""

from pathlib import Path

from puppet.errors import PuppetError
from puppet.studio import folders
from puppet.studio.notices import Notices
from puppet.studio.settings import set_aside
from puppet.vision.profile import load_profile, save_profile
from puppet.vision.tuning import Profile


def profile_path(name: str) -> Path:
    return folders.config() / "profiles" / f"{folders.file_name(name)}.json"


def profile_names() -> list[str]:
    return sorted(path.stem for path in profile_path("any").parent.glob("[!.]*.json"))


def stored_profile(name: str, notices: Notices) -> Profile:
    path = profile_path(name)
    try:
        return load_profile(path) if path.exists() else Profile()
    except PuppetError as error:
        set_aside(path, error, notices)
        return Profile()


def store_profile(name: str, profile: Profile) -> None:
    path = profile_path(name)
    if path.exists():
        load_profile(path)  # one that cannot be read is not replaced
    if profile.is_empty:
        path.unlink(missing_ok=True)
    else:
        folders.made(path.parent)
        save_profile(profile, path)

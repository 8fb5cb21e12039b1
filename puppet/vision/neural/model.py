"""Finding Google's face networks: in PUPPET_MODELS, in the user's cache, or by download."""

import hashlib
from pathlib import Path

from puppet.downloads import cache_folder, download, given_folder
from puppet.errors import PuppetError

FILE_NAME = "face_landmarker.task"
URL = (
    "https://storage.googleapis.com/mediapipe-models/face_landmarker/face_landmarker"
    f"/float16/1/{FILE_NAME}"
)
SHA256 = "64184e229b263107bc2b804c6625db1341ff2bb731874b0bcc2fe6544e0bc9ff"


class NoModelError(PuppetError):
    """There is no copy here, and none could be fetched."""


def find_model() -> Path | None:
    """Return the model if this machine has a sound copy of it."""
    if folder := given_folder():
        given = folder / FILE_NAME
        if _is_sound(given):
            return given
        if given.exists():
            raise PuppetError(
                f"{given}: this is not the face model, or it is damaged (its checksum is wrong)."
                f" Replace it with {URL}"
            )
    cached = cache_folder() / FILE_NAME
    return cached if _is_sound(cached) else None


def fetch_model() -> Path:
    """Return the model, after downloading it if need be."""
    return find_model() or _download()


def _is_sound(path: Path) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == SHA256
    except OSError:
        return False


def _download() -> Path:
    try:
        return download(URL, SHA256, cache_folder() / FILE_NAME)
    except PuppetError as reason:
        raise NoModelError(
            f"{FILE_NAME}: the face model is missing and could not be downloaded: {reason}."
            f" Save {URL} in a folder and set PUPPET_MODELS to that folder."
        ) from None

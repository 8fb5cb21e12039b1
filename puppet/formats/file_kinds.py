"""Identifying an existing file by its content, and the signatures on Puppet's own renders."""

import json
import re
import zlib
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from puppet.errors import PuppetError

if TYPE_CHECKING:
    from PIL import Image

# Each goes in the field that names the writing program, which an editor replaces with its own.
SOFTWARE = "Puppet"
PNG_SOFTWARE_KEY = "Software"
PNG_CHECKSUM_KEY = "Pixel CRC"
WAV_SIGNATURE = b"LIST\x14\0\0\0INFOISFT\x08\0\0\0Puppet\0\0"
GIF_SIGNATURE = b"\x21\xfe\x06Puppet\0\x3b"  # a comment extension, then the trailer
_WEBM_SIGNATURE = b"\x57\x41\x86Puppet"  # the WritingApp element
_HEADER_BYTES = 4096
_MAX_PARSED_BYTES = 32 * 2**20
_CLIP_HEADER = re.compile(rb'\s*{\s*"format":\s*1,\s*"t":\s*\[')
_CSV_HEADER = re.compile(rb"Timecode,.*\n00:00:00:00\.000,(0|61(,-?\d+\.\d{5}){61})\n")
# A phone's first row may also have no face, but then its later rows have other decimals.
_CSV_ROW = re.compile(rb"\n[\d:.]+,61,-?\d+\.(?!\d{5},)")


class FileKind(StrEnum):
    """Each value completes the sentence "this file is"."""

    CLIP = "a clip"
    PROFILE = "a profile"
    SETTINGS = "a settings file"
    RIG = "a rig"
    EXPORT = "an export"
    CACHE = "a cached model"
    SCRIPT = "a script"
    RECORDING = "a recording"
    IMAGE = "an image that Puppet did not render, or that was edited"
    AVATAR = "an avatar or 3D model"
    NEWER = "a file from a newer Puppet"
    OTHER = "a file that Puppet did not write"


def identify_file(path: Path) -> FileKind:
    """Return the kind of an existing file. Raise `OSError` if it cannot be read."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
        file.seek(max(path.stat().st_size - len(WAV_SIGNATURE), 0))
        trailer = file.read()
    if identify := _IDENTIFIERS.get(suffix := path.suffix.lower()):
        return identify(path, header)
    is_export, other_kind = {
        ".webm": (_WEBM_SIGNATURE in header, FileKind.RECORDING),
        ".wav": (trailer == WAV_SIGNATURE, FileKind.RECORDING),
        ".gif": (trailer.endswith(GIF_SIGNATURE), FileKind.IMAGE),
        ".fap": (header.startswith(b"2.1 puppet "), FileKind.RECORDING),
        ".csv": (_CSV_HEADER.match(header) and not _CSV_ROW.search(header), FileKind.RECORDING),
        # These two formats have no field for a signature.
        ".srt": (re.match(rb"1\r?\n\d+:\d\d:\d\d,\d{3} --> ", header), FileKind.OTHER),
        ".tsv": (re.match(rb"0\.00\t[A-HX]\n", header), FileKind.OTHER),
    }.get(suffix, (False, None))
    # A profile may have any extension.
    return FileKind.EXPORT if is_export else other_kind or _identify_json(path, header)


def compute_pixel_checksum(image: Image.Image) -> str:
    return str(zlib.crc32(image.tobytes()))


def _identify_json(path: Path, header: bytes) -> FileKind:
    if _CLIP_HEADER.match(header):
        return FileKind.CLIP
    if path.stat().st_size > _MAX_PARSED_BYTES:
        return FileKind.OTHER
    try:
        content = json.loads(path.read_bytes())
    except ValueError, RecursionError:
        return FileKind.OTHER
    match content:
        case {"format": int(version) | float(version)} if version > 1:
            return FileKind.NEWER
        case {"format": 1, "t": _, "faps": _}:
            return FileKind.CLIP
        case {"format": 1} if content.keys() & {"rest", "examples", "neutral"}:
            return FileKind.PROFILE
        case {"format": 1}:
            return FileKind.SETTINGS
    return FileKind.OTHER


def _identify_mp4(path: Path, header: bytes) -> FileKind:
    from puppet.formats.media import open_media

    try:
        with open_media(path) as container:
            is_export = container.metadata.get("encoder") == SOFTWARE
    except PuppetError:  # a recording that lacks its index can still be recovered
        is_export = False
    return FileKind.EXPORT if is_export else FileKind.RECORDING


def _identify_png(path: Path, header: bytes) -> FileKind:
    if f"tEXt{PNG_SOFTWARE_KEY}\0{SOFTWARE}".encode() not in header:
        return FileKind.IMAGE
    if PNG_CHECKSUM_KEY.encode() in header:  # some editors keep a painted file's text chunks
        from PIL import Image

        with Image.open(path) as image:
            if image.info.get(PNG_CHECKSUM_KEY) != compute_pixel_checksum(image):
                return FileKind.IMAGE
    return FileKind.EXPORT


def _identify_glb(path: Path, header: bytes) -> FileKind:
    with path.open("rb") as file:
        file.seek(20)
        chunk = file.read(min(int.from_bytes(header[12:16], "little"), _MAX_PARSED_BYTES))
    try:
        content = json.loads(chunk)
    except ValueError, RecursionError:
        return FileKind.OTHER
    match content:
        case {"asset": {"generator": generator}} if generator == SOFTWARE:
            return FileKind.EXPORT if "animations" in content else FileKind.RIG
    return FileKind.AVATAR


_IDENTIFIERS: dict[str, Callable[[Path, bytes], FileKind]] = {
    ".mp4": _identify_mp4,
    ".png": _identify_png,
    ".glb": _identify_glb,
    ".vrma": _identify_glb,
}

"""The one reader of still images: photos, backgrounds, skins and textures."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps, UnidentifiedImageError

from puppet.errors import PuppetError, cause
from puppet.formats.files import blamed_on, check_input, naming

MAX_SIDE = 8192
MAX_BYTES = 256 * 2**20
MAX_PIXELS = 2**27
_KINDS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "TIFF", "GIF", "AVIF", "PPM", "JPEG2000", "QOI")


def read_picture(path: Path, side: int = MAX_SIDE, max_side: int = MAX_SIDE) -> Image.Image:
    """Return a file as upright RGBA. It is shrunk to `side`, and refused above `max_side`."""
    if check_input(path) > MAX_BYTES:
        raise PuppetError(f"{path}: larger than a picture may be ({MAX_BYTES // 2**20} MB)")
    with blamed_on(path), naming(path):
        return ImageOps.exif_transpose(decoded(opened(path.read_bytes(), max_side), side))


def opened(content: bytes, max_side: int = MAX_SIDE) -> Image.Image:
    """Read only a picture's header."""
    too_many_pixels = f"larger than {MAX_PIXELS >> 20} megapixels"
    formats: tuple[str, ...] = _KINDS
    if content[4:8] == b"ftyp":
        from pillow_heif import register_heif_opener  # slow to import

        register_heif_opener()
        formats += ("HEIF",)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(io.BytesIO(content), formats=formats)
    except Image.DecompressionBombError:
        raise PuppetError(f"the picture is {too_many_pixels}") from None
    except UnidentifiedImageError, OSError, ValueError:
        raise PuppetError("not a picture that can be read. Use PNG, JPEG, HEIC or WebP") from None
    size = f"{picture.width}x{picture.height}"
    if max(picture.size) > max_side:
        raise PuppetError(f"{size} is larger than a picture may be ({max_side} pixels a side)")
    if picture.width * picture.height > MAX_PIXELS:
        raise PuppetError(f"{size} is {too_many_pixels}")
    return picture


def decoded(picture: Image.Image, side: int) -> Image.Image:
    try:
        if picture.mode.startswith("I;16"):  # Pillow would clip these, not scale them
            picture = picture.point(lambda level: level / 257)
        picture = picture.convert("RGBA")
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise PuppetError(f"the picture is damaged: {cause(error)}") from error
    if (shrink := -(-max(picture.size) // side)) > 1:
        # Each channel apart, so that colour survives where an opaque material ignores alpha.
        info, bands = picture.info, [band.reduce(shrink) for band in picture.split()]
        picture = Image.merge("RGBA", bands)
        picture.info = info
    return picture

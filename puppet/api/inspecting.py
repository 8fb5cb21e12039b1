"""A sheet of each step of the classic tracker."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from puppet.api.look import FilePath
from puppet.errors import PuppetError
from puppet.formats import FileKind, check_output, write_atomically
from puppet.formats.png import save_png
from puppet.vision.inspection import NO_FACE, Tile, inspect_picture
from puppet.vision.inspection.pen import Pen
from puppet.vision.sources import VideoFile

_SIDE, _GAP, _LABEL, _COLUMNS = 340, 18, 54, 4
_PAPER, _INK, _FAINT = (30, 33, 40), (236, 238, 242), (156, 163, 176)


def inspect(image: FilePath, sheet: FilePath, *, overwrite: bool = False) -> None:
    """Draw how the classic tracker reads a photo, or a video's first frame, as a .png."""
    source, output = VideoFile(Path(image)), Path(sheet)
    if output.suffix.lower() != ".png":
        raise PuppetError(f"{output}: the sheet is a .png")
    check_output(output, FileKind.EXPORT, [source.path], overwrite)
    rgb = next(iter(source)).rgb
    tiles = inspect_picture(rgb, _SIDE)
    if tiles[-1].caption == NO_FACE:
        warnings.warn(
            f"{source.path}: no face was found, so the sheet shows only the search", stacklevel=2
        )
    first = Tile("Picture", f"{rgb.shape[1]} x {rgb.shape[0]} pixels", Pen(rgb, _SIDE).finished())
    with write_atomically(output, FileKind.EXPORT, overwrite) as draft:
        save_png(_sheet([first, *tiles]), draft)


def _sheet(tiles: list[Tile]) -> Image.Image:
    step = np.array([_SIDE + _GAP, _SIDE + _LABEL + _GAP])
    size = step * (_COLUMNS, -(-len(tiles) // _COLUMNS)) + _GAP
    sheet = Image.new("RGB", size.tolist(), _PAPER)
    pen = ImageDraw.Draw(sheet)
    for number, tile in enumerate(tiles):
        left, top = (step * divmod(number, _COLUMNS)[::-1] + _GAP).tolist()
        sheet.paste(Image.fromarray(tile.rgb), (left, top))
        pen.text(
            (left, top + _SIDE + 8), f"{number + 1}  {tile.title}", _INK, ImageFont.load_default(19)
        )
        pen.text((left, top + _SIDE + 33), tile.caption, _FAINT, ImageFont.load_default(15))
    return sheet

"""A looping GIF with one palette, whose ordered dither stays still where the picture does."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import cast

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from numpy.typing import NDArray

from puppet.formats.file_kinds import GIF_SIGNATURE, FileKind
from puppet.formats.media import open_output_container
from puppet.formats.outputs import write_atomically
from puppet.formats.png import straight

_TICK = Fraction(1, 100)
_LEAST_TICKS = 2  # browsers show any quicker frame for a tenth of a second
Rgba = NDArray[np.uint8]


@contextmanager
def gif_writer(
    path: Path, rate: Fraction, samples: Sequence[Rgba], overwrite: bool = False
) -> Iterator[Callable[[Rgba], None]]:
    """Yield a function that takes each premultiplied picture. The palette suits the `samples`."""
    height, width, _ = samples[0].shape
    graph, palette = Graph(), _palette(samples)
    pictures = graph.add_buffer(None, width, height, "rgba", time_base=_TICK)
    colours = graph.add_buffer(None, palette.width, palette.height, palette.format, time_base=_TICK)
    dither, sink = graph.add("paletteuse", "dither=bayer:bayer_scale=3"), graph.add("buffersink")
    pictures.link_to(dither)
    colours.link_to(dither, 0, 1)
    dither.link_to(sink)
    graph.configure()
    colours.push(palette)
    colours.push(None)
    with _open_gif(path, overwrite) as container:
        stream = container.add_stream("gif", rate, width=width, height=height, pix_fmt="pal8")
        stream.time_base = stream.cctx.time_base = _TICK
        numbers, shown_at = count(), -_LEAST_TICKS

        def add(rgba: Rgba) -> None:
            nonlocal shown_at
            if (ticks := round(next(numbers) / rate / _TICK)) - shown_at >= _LEAST_TICKS:
                pictures.push(_frame(rgba, shown_at := ticks))
                container.mux(stream.encode(cast(av.VideoFrame, sink.pull())))

        yield add
        container.mux(stream.encode())


@contextmanager
def _open_gif(path: Path, overwrite: bool) -> Iterator[OutputContainer]:
    with write_atomically(path, FileKind.EXPORT, overwrite) as temporary_path:
        with open_output_container(temporary_path, "gif") as container:
            yield container
        with temporary_path.open("r+b") as file:
            file.seek(-1, os.SEEK_END)  # FFmpeg writes no comments, so this replaces its trailer
            file.write(GIF_SIGNATURE)


def _palette(samples: Sequence[Rgba]) -> av.VideoFrame:
    # A plain backdrop must not take the colours that the face needs, so only changes count.
    graph, (height, width, _) = Graph(), samples[0].shape
    source = graph.add_buffer(None, width, height, "rgba", time_base=_TICK)
    graph.link_nodes(source, graph.add("palettegen", "stats_mode=diff"), graph.add("buffersink"))
    graph.configure()
    for number, rgba in enumerate(samples):
        graph.push(_frame(rgba, number))
    graph.push(None)
    palette = graph.pull()
    assert isinstance(palette, av.VideoFrame)
    palette.pts = 0
    return palette


def _frame(rgba: Rgba, ticks: int) -> av.VideoFrame:
    frame = av.VideoFrame.from_ndarray(np.asarray(straight(rgba)), format="rgba")
    frame.pts, frame.time_base = ticks, _TICK
    return frame

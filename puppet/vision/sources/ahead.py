"""Decoding beside the tracker, so that a file takes as long as the slower of the two."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor

from puppet.vision.sources.picture import Picture

AHEAD = 6  # enough to cover a keyframe


def read_ahead(source: Iterable[Picture]) -> Generator[Picture]:
    """An error in the source is raised where its picture would have come."""
    pictures = iter(source)
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(next, pictures, None) for _ in range(AHEAD))
        while (picture := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, pictures, None))
            yield picture

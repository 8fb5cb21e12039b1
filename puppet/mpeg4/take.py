"""Gathering frames into a clip as they arrive."""

from array import array

import numpy as np

from puppet.mpeg4.clip import ClipData
from puppet.mpeg4.faps import CHANNELS
from puppet.mpeg4.frame import SHAPES, Frame, low_level, shape_weights

_LEAST_STEP_S = 1e-4


class Take:
    def __init__(self) -> None:
        self._times, self._values, self._face = array("d"), array("d"), array("b")
        self._shapes = array("d")

    def __len__(self) -> int:
        return len(self._times)

    @property
    def start(self) -> float:
        return self._times[0]

    def add(self, seconds: float, frame: Frame) -> None:
        self._times.append(max(seconds, self._times[-1] + _LEAST_STEP_S) if self else seconds)
        self._values.extend(low_level(frame).tolist())
        self._shapes.extend(shape_weights(frame).tolist())
        self._face.append(frame.face)

    def clip(self) -> ClipData:
        """Return the frames so far, starting at zero. A tenth of a FAP unit is a few microns."""
        values = np.array(self._values).reshape(-1, len(CHANNELS)).round(1)
        shapes = np.array(self._shapes).reshape(-1, len(SHAPES)).round(3)
        t, face = (np.array(self._times) - self.start).round(6), np.array(self._face, bool)
        return ClipData(t, values, face, shapes=shapes if shapes.any() else None)

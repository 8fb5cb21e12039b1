"""Playing a clip at any rate, without stepping over the moments when lips or lids touch."""

from bisect import bisect_right

import numpy as np

from puppet.mpeg4.arkit import splice_channels
from puppet.mpeg4.clip import ClipData, frame_at, with_both_contours
from puppet.mpeg4.contacts import contacts_in
from puppet.mpeg4.frame import Frame, low_level, shape_weights, with_shapes

_LONGEST_STEP_S = 1.0  # anything more is a jump to another place


class Playhead:
    def __init__(self, clip: ClipData) -> None:
        self._clip = clip = with_both_contours(clip)
        self._contacts = [(clip.t[frames].tolist(), *rest) for frames, *rest in contacts_in(clip)]
        self._last = self._covered = -np.inf

    def frame(self, seconds: float) -> Frame:
        """A frame stands for the half step on each side, and shows any contact that falls there."""
        step, self._last = seconds - self._last, seconds
        since = self._covered if 0 <= step <= _LONGEST_STEP_S else np.inf
        self._covered = seconds if since == np.inf else max(seconds + step / 2, since)
        frame = frame_at(self._clip, seconds)
        for times, channels, shapes in self._contacts:
            if (first := bisect_right(times, since)) < bisect_right(times, self._covered):
                touching = frame_at(self._clip, times[first])
                whole = splice_channels(
                    low_level(frame)[None], low_level(touching)[None], channels
                )[0]
                weights = np.where(shapes, shape_weights(touching), shape_weights(frame))
                frame = with_shapes(whole, weights, frame.face)
        return frame

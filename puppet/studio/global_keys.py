"""Keys that work while another program has the focus. Only those that are bound are heeded."""

import threading

from puppet.studio.key_states import key_states
from puppet.studio.keys import types_nothing

_CHORD = ({"left ctrl", "right ctrl"}, {"left shift", "right shift"})
_EVERY_S = 0.012  # shorter than the quickest tap


class GlobalKeys:
    """A key that could be typing counts only with Ctrl and Shift."""

    def __init__(self, keys: set[str]) -> None:
        self.keys = keys
        self._down, self._close = key_states()
        self._held: set[str] = set()
        self._seen: set[str] = set()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def held(self) -> set[str]:
        """Return the keys that are down, or have been since the last call."""
        seen, self._seen = self._seen, set()
        return seen | self._held

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._close()

    def _watch(self) -> None:
        while not self._closed.wait(_EVERY_S):
            down = self._down(self.keys.union(*_CHORD))
            chord = all(down & either for either in _CHORD)
            self._held = {
                k for k in down & self.keys if chord or types_nothing(k) or k in self._held
            }
            self._seen |= self._held

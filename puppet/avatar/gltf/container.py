"""Building a GLB: its JSON, its one buffer, and animation channels."""

import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puppet.avatar.gltf.accessors import COMPONENTS, WIDTHS
from puppet.avatar.gltf.document import BINARY_CHUNK, GLB_MAGIC, JSON_CHUNK, Json
from puppet.mpeg4 import Floats


class Container:
    def __init__(self, extension: str) -> None:
        self.json: Json = {"asset": {"version": "2.0", "generator": "Puppet"}, "scene": 0}
        self.json["extensionsUsed"] = [extension]
        self._binary = bytearray()

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def content(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self._binary)}]}).encode()
        chunks = ((JSON_CHUNK, text + b" " * (-len(text) % 4)), (BINARY_CHUNK, self._binary))
        body = b"".join(struct.pack("<I4s", len(chunk), kind) + chunk for kind, chunk in chunks)
        return struct.pack("<4sII", GLB_MAGIC, 2, 12 + len(body)) + body

    def animate(self, t: Floats, tracks: dict[tuple[int, str], Floats]) -> None:
        """Each track is for a node's rotation, translation or weights, and has a row a frame."""
        times = self.accessor(t.astype("<f4")[:, None])
        samplers, channels = list[Json](), []
        for (node, path), rows in tracks.items():
            output = self.accessor(
                (rows.reshape(-1, 1) if path == "weights" else rows).astype("<f4")
            )
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": times, "output": output})
        self.add("animations", {"name": "Performance", "samplers": samplers, "channels": channels})

    def accessor(self, rows: NDArray[Any], use: int | None = None) -> int:
        return self.add(
            "accessors", _described(rows) | {"bufferView": self.view(rows.tobytes(), use)}
        )

    def sparse(self, rows: Floats) -> int:
        moved = np.union1d(np.flatnonzero(rows.any(axis=1)), [0]).astype("<u4")  # never empty
        changed = {
            "count": len(moved),
            "indices": {"bufferView": self.view(moved.tobytes()), "componentType": 5125},
            "values": {"bufferView": self.view(rows[moved].tobytes())},
        }
        return self.add("accessors", _described(rows) | {"sparse": changed})

    def view(self, content: bytes, use: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(content)}
        self._binary += content + b"\0" * (-len(content) % 4)
        return self.add("bufferViews", view | ({"target": use} if use else {}))


def _described(rows: NDArray[Any]) -> Json:
    return {
        "count": len(rows),
        "type": next(name for name, width in WIDTHS.items() if width == rows.shape[1]),
        "componentType": next(code for code, kind in COMPONENTS.items() if kind == rows.dtype),
        "min": rows.min(axis=0).tolist(),
        "max": rows.max(axis=0).tolist(),
    }

"""A glTF file's JSON and the bytes that it points at, with a message for each fault."""

import base64
import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from puppet.avatar.limits import MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_NUMBERS, within
from puppet.errors import PuppetError, cause
from puppet.formats.json_file import MAX_NUMBER
from puppet.mpeg4 import Floats

Json = dict[str, Any]
GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_CANNOT_READ = {"KHR_draco_mesh_compression": "Draco", "KHR_texture_basisu": "KTX2 textures"}


class NotBeside(PuppetError):
    """A file that an avatar names is not there."""


@contextmanager
def reading(what: str) -> Iterator[None]:
    """JSON can hold anything anywhere, so a value of the wrong kind is blamed on its owner."""
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            yield
    except PuppetError as error:
        raise PuppetError(f"{what}: {error}") from error
    except KeyError as error:
        raise PuppetError(f"{what}: {str(error)[:60]} is missing or unknown") from error
    except (TypeError, ValueError, AttributeError, IndexError, ArithmeticError) as error:
        raise PuppetError(f"{what} is malformed ({cause(error)[:120]})") from error


def vector(owner: Json, key: str, default: tuple[float, ...]) -> Floats:
    values = np.array(owner.get(key, default), float)
    if values.shape != (len(default),) or not (abs(values) < MAX_NUMBER).all():
        raise PuppetError(f"{key} must be {len(default)} ordinary numbers")
    return values


def number(owner: Json, key: str, default: float) -> float:
    return float(vector({key: [owner.get(key, default)]}, key, (default,))[0])


def extension(owner: Json, name: str) -> Json | None:
    return owner.get("extensions", {}).get(name)


def read_beside(folder: Path, name: str) -> bytes:
    """Read a file that an avatar names. It must be in the avatar's folder, or below it."""
    relative = Path(name.replace("\\", "/"))
    # Even resolving another machine's path would reach out to it, so the name is checked first.
    strays = ":" in name or bool(relative.anchor) or ".." in relative.parts or "\0" in name
    if strays or not (path := (folder / relative).resolve()).is_relative_to(folder.resolve()):
        raise PuppetError(f"it names {name[:80]!r}, and only files in its own folder are read")
    try:
        if not path.exists() and path.parent.is_dir():  # Windows and macOS ignore letter case
            alike = (other for other in path.parent.iterdir() if not other.is_symlink())
            path = next((other for other in alike if other.name.lower() == path.name.lower()), path)
        if not path.is_file():
            raise NotBeside(f"it needs {name[:80]!r}, which is not beside it")
        within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise PuppetError(f"{name[:80]!r}: {cause(error)}") from error


class Document:
    def __init__(self, path: Path) -> None:
        self._bytes = within(path.stat().st_size, MAX_FILE_BYTES, "bytes")
        self._folder, self._numbers = path.parent, 0
        self.json, self._embedded = _unpacked(path.read_bytes())
        self._cache: dict[tuple[str, int], memoryview] = {}
        with reading("its header"):
            if not str(self.json["asset"]["version"]).startswith("2"):
                raise PuppetError("only glTF 2 can be read")
            for name in _CANNOT_READ.keys() & set(self.json.get("extensionsRequired", [])):
                raise PuppetError(f"{_CANNOT_READ[name]} cannot be read. Export it without")

    def index(self, kind: str, index: object) -> int:
        if type(index) is not int or not 0 <= index < len(self.json.get(kind, [])):
            raise PuppetError(f"it refers to {kind}[{str(index)[:20]}], which does not exist")
        return index

    def item(self, kind: str, index: object) -> Json:
        return self.json[kind][self.index(kind, index)]

    def spend(self, numbers: int) -> None:
        """Count work before doing it: a small file can describe a vast one."""
        self._numbers = within(self._numbers + numbers, MAX_NUMBERS, "numbers once unpacked")

    def fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        content = read_beside(self._folder, unquote(uri))
        self._bytes = within(self._bytes + len(content), MAX_FILE_BYTES, "bytes")
        return content

    def view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        packed = next(filter(None, (extension(view, name) for name in _MESHOPT)), None)
        if packed is None:
            return self._slice(view)
        if ("view", index) not in self._cache:
            import meshopt

            count, stride = abs(int(packed["count"])), abs(int(packed["byteStride"]))
            self.spend(count * stride)
            rows = meshopt.decode_gltf_buffer(
                bytes(self._slice(packed)), count, stride, packed["mode"], packed.get("filter")
            )
            self._cache["view", index] = memoryview(rows.tobytes())
        return self._cache["view", index]

    def _slice(self, view: Json) -> memoryview:
        buffer = self.item("buffers", view["buffer"])
        if (key := ("buffer", view["buffer"])) not in self._cache:
            self._cache[key] = (
                memoryview(self.fetch(buffer["uri"])) if "uri" in buffer else self._embedded
            )
        start, length = view.get("byteOffset", 0), view["byteLength"]
        if not 0 <= start <= start + length <= len(self._cache[key]):
            raise PuppetError("its data runs past the end of its buffer")
        return self._cache[key][start : start + length]


def _unpacked(content: bytes) -> tuple[Json, memoryview]:
    chunks = {JSON_CHUNK: memoryview(content)}
    if content.startswith(GLB_MAGIC):
        if len(content) < 20 or (length := struct.unpack_from("<I", content, 8)[0]) > len(content):
            raise PuppetError("the file is cut off")
        place = 12
        for _ in range(2):  # the JSON, then the binary data
            if place + 8 <= length:
                size, kind = struct.unpack_from("<I4s", content, place)
                chunks[kind] = memoryview(content)[place + 8 : place + 8 + size]
                place += 8 + size
    within(len(chunks[JSON_CHUNK]), MAX_JSON_BYTES, "bytes of JSON")
    try:
        parsed = json.loads(bytes(chunks[JSON_CHUNK]))
    except ValueError, RecursionError:
        parsed = None
    if not isinstance(parsed, dict):
        raise PuppetError("not a glTF or VRM file, or a damaged one: its JSON cannot be read")
    return parsed, chunks.get(BINARY_CHUNK, memoryview(b""))

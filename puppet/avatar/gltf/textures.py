"""glTF's textures."""

from typing import Any

import numpy as np

from puppet.avatar.gltf.document import Document, Json, NotBeside, extension, reading
from puppet.avatar.limits import MAX_TEXELS, within
from puppet.avatar.material import TEXTURE_SIDE, Slot, Texture
from puppet.formats.picture import decoded, opened

CLAMP, NEAREST = 33071, 9728
MIRRORED_REPEAT = 33648


class Textures:
    """Reads each picture once, and only if a material in use has it."""

    def __init__(self, document: Document) -> None:
        self.missing: list[str] = []
        self._document, self._texels = document, 0
        self._pixels: dict[int, Any] = {}
        self._made: dict[tuple[Any, ...], Texture] = {}

    def filled(self, slots: dict[Slot, Json | None]) -> dict[Slot, Texture]:
        found = {slot: self._texture(use["index"]) for slot, use in slots.items() if use}
        return {slot: texture for slot, texture in found.items() if texture is not None}

    def _texture(self, index: int) -> Texture | None:
        document = self._document
        # Early VRM exporters write -1 for none.
        texture = {} if index == -1 else document.item("textures", index)
        if (source := (extension(texture, "EXT_texture_webp") or texture).get("source", -1)) == -1:
            return None
        if document.index("images", source) not in self._pixels:
            with reading(f"images[{source}]"):
                self._pixels[source] = self._read(document.item("images", source))
        if self._pixels[source] is None:
            return None
        sampler = {} if (n := texture.get("sampler", -1)) == -1 else document.item("samplers", n)
        repeat = (sampler.get("wrapS") != CLAMP, sampler.get("wrapT") != CLAMP)
        mirrored = (
            sampler.get("wrapS") == MIRRORED_REPEAT,
            sampler.get("wrapT") == MIRRORED_REPEAT,
        )
        settings = (repeat, sampler.get("magFilter") != NEAREST, mirrored)
        return self._made.setdefault((source, settings), Texture(self._pixels[source], *settings))

    def _read(self, image: Json) -> Any:
        document = self._document
        try:
            content = (
                document.fetch(image["uri"])
                if "uri" in image
                else document.view(image["bufferView"])
            )
        except NotBeside as error:
            self.missing.append(f"show all its colours: {error}")
            return None
        picture = opened(bytes(content))
        self._texels += picture.width * picture.height
        within(self._texels, MAX_TEXELS, "pixels in its textures")
        return np.asarray(decoded(picture, TEXTURE_SIDE))

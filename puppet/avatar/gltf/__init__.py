"""glTF and VRM files. Names, units and versions are all settled here."""

from puppet.avatar.gltf.model import Model, read_model

__all__ = ["Model", "read_model"]

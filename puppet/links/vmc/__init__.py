"""The Virtual Motion Capture protocol, which is OSC on Unity's left-handed axes."""

from puppet.links.vmc.decoding import Decoder
from puppet.links.vmc.encoding import Encoder

__all__ = ["Decoder", "Encoder"]

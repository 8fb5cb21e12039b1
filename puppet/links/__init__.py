"""Live links to other programs. Each protocol is one module, and all of them run over UDP."""

from puppet.links.protocols import is_link
from puppet.links.receiver import Receiver
from puppet.links.sender import Sender

__all__ = ["Receiver", "Sender", "is_link"]

"""MPEG-4's ASCII .fap: a header, and then for each frame a line of flags and a line of values."""

from puppet.formats.fap.reader import read_fap
from puppet.formats.fap.writer import write_fap

__all__ = ["read_fap", "write_fap"]

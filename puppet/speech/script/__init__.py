"""From what a user typed to the parts that a voice says."""

from puppet.speech.script.parts import Part, read_script
from puppet.speech.script.pronunciations import Pronunciations, read_pronunciations

__all__ = ["Part", "Pronunciations", "read_pronunciations", "read_script"]

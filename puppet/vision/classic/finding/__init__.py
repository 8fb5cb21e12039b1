"""Where in a picture a face may be."""

from puppet.vision.classic.finding.candidates import Survey, survey
from puppet.vision.classic.finding.skin import ANY_SKIN, of_person

__all__ = ["ANY_SKIN", "Survey", "of_person", "survey"]

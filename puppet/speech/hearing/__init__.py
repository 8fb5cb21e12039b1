"""Finding the phones in recorded sound, with or without its transcript."""

from puppet.speech.ear.spectra import RATE as HEARING_RATE
from puppet.speech.hearing.listening import listen, phones_of
from puppet.speech.hearing.transcript import read_transcript

__all__ = ["HEARING_RATE", "listen", "phones_of", "read_transcript"]

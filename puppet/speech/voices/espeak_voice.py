"""eSpeak NG: built in, instant, robotic, and in over a hundred languages."""

from puppet.mpeg4 import Floats
from puppet.speech import espeak
from puppet.speech.ipa import phones_from_ipa
from puppet.speech.phones import STOPS
from puppet.speech.timeline import Phone

# It stamps a stop at its burst, and leaves the closure at the end of what came before.
_CLOSURE_S, _VOICED_CLOSURE_S = 0.05, 0.03


class EspeakVoice:
    def __init__(self, language: str) -> None:
        self.language = language

    def speak(self, text: str, pace: float) -> tuple[Floats, list[Phone]]:
        samples, phonemes = espeak.synthesize(text, self.language, pace)
        ends = [start for start, _ in phonemes[1:]] + [len(samples) / espeak.RATE]
        symbols = [(start, end, ipa) for (start, ipa), end in zip(phonemes, ends, strict=False)]
        # Its events carry no stress, so length and loudness alone will say where it falls.
        phones = [phone._replace(stressed=True) for phone in phones_from_ipa(symbols)]
        return samples, _with_closures(phones, pace)

    def close(self) -> None:
        """The library lasts as long as the process."""


def _with_closures(stamped: list[Phone], pace: float) -> list[Phone]:
    phones: list[Phone] = []
    for phone in stamped:
        if phone.name in STOPS:
            closure_s = _VOICED_CLOSURE_S if phone.name in ("B", "D", "G", "JH") else _CLOSURE_S
            start = phone.start - closure_s / pace
            if phones:
                start = max(start, (phones[-1].start + phones[-1].end) / 2)
                phones[-1] = phones[-1]._replace(end=min(phones[-1].end, start))
            phone = phone._replace(start=start)
        phones.append(phone)
    return phones

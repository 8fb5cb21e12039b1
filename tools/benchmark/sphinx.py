"""Lip sync's peer: plain pocketsphinx, which recognises a 16 kHz .wav and then aligns its words."""

import sys
import wave

from pocketsphinx import Decoder, Segmenter


def decode(decoder: Decoder, sound: bytes) -> None:
    decoder.start_utt()
    decoder.process_raw(sound, full_utt=True)
    decoder.end_utt()


def aligned(decoder: Decoder, sound: bytes, text: str | None) -> list[tuple[float, str]]:
    """Return the middle of each phone. With no text, the words are recognised first."""
    if text is None:
        decoder.activate_search()
    else:
        decoder.set_align_text(" ".join(word for word in text.split() if decoder.lookup_word(word)))
    decode(decoder, sound)
    try:
        decoder.set_alignment()
        decode(decoder, sound)
    except RuntimeError:
        return []
    return [
        ((p.start + p.duration / 2 + 0.8) / 100, p.name) for p in decoder.get_alignment().phones()
    ]


def recognise(path: str) -> None:
    decoder = Decoder(loglevel="FATAL")
    with wave.open(path) as sound:
        for segment in Segmenter().segment(sound.getfp()):
            aligned(decoder, segment.pcm, None)


if __name__ == "__main__":
    recognise(sys.argv[1])

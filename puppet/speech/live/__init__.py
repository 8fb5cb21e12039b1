"""Speech as it happens: lines played on a sound device, and the microphone."""

from puppet.speech.live.microphone import Microphone
from puppet.speech.live.speaker import Said, Speaker

__all__ = ["Microphone", "Said", "Speaker"]

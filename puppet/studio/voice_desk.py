"""The studio's speech: the voice, and the microphone."""

from puppet.engine import Entity, Listening, Speaking, World
from puppet.speech.live import Microphone, Speaker
from puppet.speech.script import Pronunciations
from puppet.speech.utterance import Manner
from puppet.studio.notices import Notices
from puppet.studio.settings import Settings


class VoiceDesk:
    """The microphone is open only while it moves the lips, or a take has asked for its sound."""

    def __init__(
        self,
        world: World,
        puppet: Entity,
        settings: Settings,
        notices: Notices,
        names: Pronunciations,
    ) -> None:
        self.speaker = Speaker(names=names)
        self.moves_lips = self.records = False
        self._world, self._puppet, self._settings, self._notices = world, puppet, settings, notices
        self.speaker.use_device(settings.output or None)
        world.add(puppet, Speaking(self.speaker))

    @property
    def listening(self) -> Listening | None:
        world = self._world
        return world.get(self._puppet, Listening) if world.has(self._puppet, Listening) else None

    def say(self, text: str) -> None:
        self._tune()
        self.speaker.say(text)

    def get_ready(self) -> None:
        self._tune()
        self.speaker.get_ready()

    def use_voice(self, name: str) -> None:
        self._settings.voice = name
        self.get_ready()

    def use_output(self, name: str) -> None:
        self._settings.output = name
        self.speaker.use_device(name or None)

    def use_microphone(self, name: str) -> None:
        """If it will not open, the one in use goes on."""
        if listening := self.listening:
            old, listening.microphone = listening.microphone, Microphone(name or None)
            old.close()
        self._settings.microphone = name

    def listen(self, moves_lips: bool | None = None, records: bool | None = None) -> None:
        wanted = (
            self.moves_lips if moves_lips is None else moves_lips,
            self.records if records is None else records,
        )
        if not any(wanted):
            self._close_microphone()
        elif self.listening is None:
            microphone = Microphone(self._settings.microphone or None)
            self._world.add(self._puppet, Listening(microphone))
        self.moves_lips, self.records = wanted
        self.update()

    def update(self) -> None:
        while self.speaker.notices or self.speaker.failures:
            self._notices.warn((self.speaker.notices or self.speaker.failures).popleft())
        if listening := self.listening:
            listening.moves_lips = self.moves_lips
            listening.microphone.delay_s = max(self._settings.offset_ms, 0) / 1000

    def close(self) -> None:
        self.speaker.close()
        self._close_microphone()

    def _tune(self) -> None:
        self.speaker.voice = self._settings.voice or None
        self.speaker.manner = Manner(self._settings.rate, self._settings.volume)

    def _close_microphone(self) -> None:
        if self.listening:
            self._world.remove(self._puppet, Listening).microphone.close()

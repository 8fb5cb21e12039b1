"""The side panels, one to a file, in the order shown."""

from puppet.studio.panels import avatar, emotion, exaggerate, face, inspect, record, speak, stream
from puppet.studio.ui.side import Panel

PANELS = {
    "Face": Panel("face_smile", "The camera, and how you are followed", face.draw),
    "Exaggerate": Panel("sliders", "Make movements larger or smaller", exaggerate.draw),
    "Emotion": Panel("masks_theater", "The expression that you show", emotion.draw),
    "Speak": Panel("comment", "Voices, phrases, a script and the microphone", speak.draw),
    "Record": Panel("clapperboard", "Your takes", record.draw),
    "Avatar": Panel("user", "Who is on stage, and how they look", avatar.draw),
    "Stream": Panel("tower_broadcast", "A clean window for OBS, and keys", stream.draw),
    "Inspect": Panel("magnifying_glass", "How the classic tracker sees you", inspect.draw),
}

__all__ = ["PANELS"]

"""Where pictures come from."""

from puppet.vision.sources.ahead import read_ahead
from puppet.vision.sources.camera import Camera, camera_names, open_camera
from puppet.vision.sources.picture import Picture
from puppet.vision.sources.playback import Playback
from puppet.vision.sources.video import VideoFile

__all__ = [
    "Camera",
    "Picture",
    "Playback",
    "VideoFile",
    "camera_names",
    "open_camera",
    "read_ahead",
]

"""VMC's addresses, and its names for VRM 0.x's presets."""

import numpy as np

ROOT, BONE = "/VMC/Ext/Root/Pos", "/VMC/Ext/Bone/Pos"
VALUE, APPLY = "/VMC/Ext/Blend/Val", "/VMC/Ext/Blend/Apply"
EYE_TARGET = "/VMC/Ext/Set/Eye"
OK, TIME = "/VMC/Ext/OK", "/VMC/Ext/T"

# By Puppet's names. Surprised is not a preset, but VRoid's avatars have it.
PRESETS = {
    "aa": "A", "ih": "I", "ou": "U", "e": "E", "oh": "O",
    "blink": "Blink", "blinkLeft": "Blink_L", "blinkRight": "Blink_R",
    "happy": "Joy", "angry": "Angry", "sad": "Sorrow", "relaxed": "Fun", "surprise": "Surprised",
}  # fmt: skip
# Each takes Puppet's axes to Unity's, and back.
PLACE_SIGNS, TURN_SIGNS = np.array([-1, 1, 1]), np.array([1, -1, -1, 1])

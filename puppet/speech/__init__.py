"""Speech: scripts, voices, hearing, and the passes from phones to a moving face."""

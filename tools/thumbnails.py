"""Redraw the built-in heads' pictures for the studio's gallery: python -m tools.thumbnails"""

from puppet.avatar import load_head
from puppet.render import View, offscreen_stage
from puppet.resources import HEAD_NAMES
from puppet.studio.thumbnails import make_thumbnail

if __name__ == "__main__":
    with offscreen_stage(View((16, 16), (0, 0, 0, 1))) as stage:
        for name in HEAD_NAMES:
            make_thumbnail(stage, name, load_head(name))

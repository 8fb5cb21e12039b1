from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

import puppet
from puppet.mpeg4 import NAMES, fap_vector
from puppet.mpeg4.lips import mouth
from tests.helpers import photo, pixel_of, read_video, write_video

pytestmark = pytest.mark.usefixtures("opengl")
SMALL = {"size": (96, 96)}


def clip_of(poses, rate=30):
    columns = dict(zip(NAMES, np.transpose(poses), strict=True))
    return puppet.Clip(np.arange(len(poses)) / float(rate), columns)


def still(folder, pose, **options):
    clip_of([pose]).save(folder / "still.png", size=(400, 400), **options)
    return photo(folder / "still.png").astype(int)


def changed(a, b):
    return np.abs(a - b).max(axis=2) > 40


def test_a_video_has_the_clips_rate_frames_and_colours(tmp_path):
    rate = Fraction(30000, 1001)
    clip = clip_of([mouth(jaw=20 * n) for n in range(45)], rate)
    clip.save(tmp_path / "a.mp4", tmp_path / "a.png", background="#20c040", **SMALL)
    pictures, written_rate = read_video(tmp_path / "a.mp4")
    assert (len(pictures), written_rate) == (45, rate)
    assert pictures[0][2, 2] == pytest.approx([0x20, 0xC0, 0x40], abs=3)
    assert np.abs(pictures[-1].astype(int) - photo(tmp_path / "a.png")).mean() < 4


@pytest.mark.parametrize(("video_at", "sound_at"), [(0, 0), (0, 0.4), (0.5, 0.1)])
def test_sound_stays_in_step_whichever_stream_starts_first(tmp_path, video_at, sound_at):
    click_at = 1.0  # seconds after the first picture
    sound = np.zeros(3 * 44100)
    start = round((video_at + click_at - sound_at) * 44100)
    sound[start : start + 441] = 0.8 * np.sin(np.arange(441) * 0.3)
    pictures, times = np.zeros((60, 32, 32, 3), np.uint8), video_at + np.arange(60) / 30
    source = write_video(tmp_path / "source.mkv", pictures, times, sound, sound_at)
    data = replace(clip_of([mouth()] * 60).data, sound=source, sound_start=video_at)
    puppet.Clip.of(data).save(tmp_path / "a.mp4", **SMALL)

    with av.open(str(tmp_path / "a.mp4")) as container:
        frames = list(container.decode(audio=0))
    heard = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    assert frames[0].time + np.argmax(abs(heard) > 0.2) / 48000 == pytest.approx(
        click_at, abs=0.005
    )
    assert len(heard) / 48000 == pytest.approx(2, abs=0.05)


def test_a_clip_whose_sound_has_gone_still_renders_and_says_so(tmp_path):
    data = replace(clip_of([mouth()] * 3).data, sound=tmp_path / "gone.mp4")
    with pytest.warns(UserWarning, match="silent.*gone.mp4"):
        puppet.Clip.of(data).save(tmp_path / "a.mp4", **SMALL)
    assert len(read_video(tmp_path / "a.mp4")[0]) == 3


def test_a_numbered_png_is_every_frame_at_the_rate_asked_for(tmp_path):
    clip_of([mouth()] * 30).save(tmp_path / "f%04d.png", fps=5, **SMALL)
    assert sorted(p.name for p in tmp_path.iterdir()) == [f"f000{n}.png" for n in range(1, 6)]


def test_a_transparent_picture_has_no_dark_fringe(tmp_path):
    clip_of([mouth()]).save(tmp_path / "clear.png", size=(400, 400), background="transparent")
    clear = Image.open(tmp_path / "clear.png")
    assert clear.getpixel((0, 0))[3] == 0
    over_white = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear)
    on_white = still(tmp_path, mouth(), background="white")
    assert np.abs(np.asarray(over_white)[..., :3] - on_white).max() <= 3


@pytest.mark.parametrize(("mirror", "side"), [(False, "right"), (True, "left")])
def test_a_left_wink_is_on_the_pictures_right_unless_mirrored(tmp_path, mirror, side):
    wink = fap_vector({"close_t_l_eyelid": 1024})
    _, x = changed(*(still(tmp_path, pose, mirror=mirror) for pose in (wink, mouth()))).nonzero()
    assert len(x) > 50
    assert (x > 200).all() if side == "right" else (x < 200).all()


def test_mouth_2_draws_twice_the_mouth_and_the_same_brows(tmp_path, rig):
    brows = fap_vector({"raise_?_m_eyebrow": 100})
    weighted = still(tmp_path, mouth(jaw=300, smile=100) + brows, weights={"mouth": 2})
    assert not changed(weighted, still(tmp_path, mouth(jaw=600, smile=200) + brows)).any()
    y, _ = changed(weighted, still(tmp_path, mouth(jaw=300, smile=100) + brows)).nonzero()
    assert len(y) > 300
    assert y.min() > pixel_of(rig, "3.3", 400)[0] + 5


def test_an_interrupted_export_keeps_the_old_files_and_the_finished_clip(tmp_path, monkeypatch):
    def two_frames_then_ctrl_c(rate, frames):
        yield from (0.0, 0.1)
        raise KeyboardInterrupt

    clip_of([mouth()]).save(tmp_path / "a.mp4", **SMALL)
    content = (tmp_path / "a.mp4").read_bytes()
    monkeypatch.setattr("puppet.api.filming.stepped_clock", two_frames_then_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        clip_of([mouth()] * 9).save(*(tmp_path / n for n in ("a.json", "a.mp4", "%d.png")), **SMALL)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "a.mp4"]
    assert (tmp_path / "a.mp4").read_bytes() == content


def test_an_export_never_replaces_the_clips_own_source(tmp_path):
    (tmp_path / "me.mp4").write_text("footage")
    clip = puppet.Clip.of(replace(clip_of([mouth()]).data, sound=tmp_path / "me.mp4"))
    with pytest.raises(puppet.PuppetError, match="also an input"):
        clip.save(tmp_path / "me.mp4")

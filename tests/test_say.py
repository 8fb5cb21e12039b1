import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import av
import numpy as np
import pytest
from pocketsphinx import Decoder

import puppet
from puppet import PuppetError
from puppet.formats.wav import pcm
from puppet.speech import espeak
from puppet.speech.voices import hub
from tests.helpers import DATA, one_message, read_video, run_puppet
from tests.speech_helpers import PLOSIVES, gaps, samples_of, seconds_of, write_sound

NO_HUB = "http://127.0.0.1:9"


def say(text, **options):
    return puppet.say(text, **{"voice": "espeak"} | options)


def closures_by_aligner(clip, text):
    decoder, sound = Decoder(loglevel="FATAL", lm=None, bestpath=False), samples_of(clip.sound)
    sound += np.random.default_rng(0).normal(0, 3e-4, len(sound)).astype(np.float32)
    decoder.set_align_text(text.lower().replace(".", ""))
    for then in (decoder.set_alignment, list):
        decoder.start_utt()
        decoder.process_raw(pcm(sound), full_utt=True)
        decoder.end_utt()
        then()
    phones = decoder.get_alignment().phones()
    return [(p.start + p.duration / 2 + 0.8) / 100 for p in phones if p.name in ("P", "B", "M")]


@pytest.mark.parametrize("voice", ["espeak", "piper", "system_voice"])
def test_each_voice_closes_the_lips_where_an_aligner_hears_them_close(voice, request):
    clip = say(PLOSIVES, voice=voice if voice == "espeak" else request.getfixturevalue(voice))
    closed, heard = clip.t[gaps(clip.faps) < 5], closures_by_aligner(clip, PLOSIVES)
    assert len(heard) == 14
    # The aligner is allowed one slip of its own.
    assert np.sort([abs(closed - middle).min() for middle in heard])[-2] <= 0.045
    assert np.mean(gaps(clip.faps) > 100) > 0.4


def test_a_video_has_its_sound_and_a_mouth_that_moves(opengl, tmp_path):
    out = tmp_path / "hello.mp4"
    offline = {"HF_ENDPOINT": NO_HUB, "XDG_CACHE_HOME": str(tmp_path), "PUPPET_MODELS": ""}
    done = run_puppet("say", "Hello there", "-o", out, "--size", "160x160", **offline)
    assert done.returncode == 0
    (notice,) = done.stderr.splitlines()
    assert "speaking with eSpeak NG" in notice
    pictures, rate = read_video(out)
    sound = samples_of(out)
    assert len(sound) / 16000 == pytest.approx(len(pictures) / rate, abs=1 / 30)
    assert sound.std() > 0.03
    assert abs(pictures[12].astype(int) - pictures[0])[95:120, 65:95].mean() > 8


def test_a_long_render_ends_in_sync(opengl, tmp_path):
    clip = say("Bob sat. [pause 50] " * 3 + "Top.")
    clip.save(tmp_path / "long.mp4", size=(16, 16), fps=30000 / 1001 / 6, style="wireframe")
    heard, made = samples_of(tmp_path / "long.mp4"), samples_of(clip.sound)
    last_vowel = [span for span in clip.visemes if span.viseme == 10][-1]
    for sound in (heard, made):
        loud = np.flatnonzero(abs(sound) > 0.2) / 16000
        assert loud[loud > 151][0] == pytest.approx(last_vowel.start, abs=1 / 30)


def test_a_clip_keeps_its_sound_beside_it_and_never_takes_another_file(tmp_path):
    (tmp_path / "line.wav").write_bytes(b"mine")
    clip = say("Hello")
    draft = clip.sound
    clip.save(tmp_path / "line.json")
    del clip
    assert not draft.exists()
    assert (tmp_path / "line.wav").read_bytes() == b"mine"
    assert json.loads((tmp_path / "line.json").read_text())["sound"] == "line-2.wav"
    again = puppet.load(tmp_path / "line.json")
    again.save(tmp_path / "copy.json", tmp_path / "copy.wav")
    assert seconds_of(tmp_path / "copy.wav") == pytest.approx(again.duration, abs=1e-3)
    assert [span.viseme for span in again.visemes] == [0, 10, 8, 13]


def test_rate_volume_and_pauses():
    plain, fast, soft = say(PLOSIVES), say(PLOSIVES, rate=2), say(PLOSIVES, volume=0.25)
    assert fast.duration / plain.duration == pytest.approx(0.5, abs=0.1)
    assert samples_of(soft.sound).std() / samples_of(plain.sound).std() == pytest.approx(
        0.25, abs=0.02
    )
    assert gaps(say(PLOSIVES, volume=0).faps).max() > 400
    assert abs(samples_of(say(PLOSIVES, volume=2).sound, 22050)).max() < 1
    assert say("One. [pause 2] Two.").duration - say("One. Two.").duration == pytest.approx(
        2, abs=0.05
    )


def test_a_mood_starts_at_its_word_and_is_not_read_out():
    clip, plain = (
        say(f"I thought that it was lost {tag} but here it is") for tag in ("[happy]", "")
    )
    assert clip.duration == pytest.approx(plain.duration, abs=0.04)
    smiling = clip.t[clip.faps["lift_l_cheek"] > 30]
    assert 0.4 < smiling[0] / clip.duration < 0.7
    assert smiling[-1] == clip.t[-1]


@pytest.mark.parametrize("text", ["<break time='9s'/> a & b", "[[b'a:b]] \x0130S ok", "\U0001f600"])
def test_markup_and_emoji_are_only_text(text, piper):
    for voice in ("espeak", piper):
        clip = say(text, voice=voice)
        assert 0.5 < clip.duration < 6
        assert np.diff([span.start for span in clip.visemes]).max() < 1


def test_every_language_that_is_listed_speaks():
    for code in espeak.languages():
        assert len(say("12 papa", voice=f"espeak:{code}").visemes) >= 3, code
    assert 1 in [
        span.viseme for span in say("\u043c\u0430\u043c\u0430", voice="espeak:RU_ru").visemes
    ]


def test_captions_keep_the_written_words_and_cannot_be_markup(tmp_path):
    (names := tmp_path / "names.txt").write_text("Xq = mama")
    text = "Xq is <i>here</i>. [pause 1] [sad] 1 --> 2."
    out = ["-o", tmp_path / "a.srt", "-o", tmp_path / "a.json"]
    assert (
        run_puppet("say", "--voice=espeak", "--pronounce", names, *out, stdin=text).returncode == 0
    )
    with av.open(str(tmp_path / "a.srt")) as container:
        cues = [
            (float(p.pts * p.time_base), bytes(p).decode()) for p in container.demux() if p.size
        ]
    assert [words for _, words in cues] == [
        "Xq is \u2039i\u203ahere\u2039/i\u203a.",
        "1 --\u203a 2.",
    ]
    spans = puppet.load(tmp_path / "a.json").visemes
    assert spans[0].viseme == 1
    assert any(abs(span.start - cues[1][0]) < 0.002 for span in spans)


def test_speech_over_a_take_replaces_its_sound_only_while_it_speaks(tmp_path):
    write_sound(tmp_path / "room.wav", 0.2 * np.sin(np.arange(16000 * 5) * 2.5))
    t = np.arange(150) / 30
    content = {"format": 1, "t": (t + 7).tolist(), "faps": {"head_yaw": t.tolist()}}
    (tmp_path / "take.json").write_text(
        json.dumps(content | {"sound": "room.wav", "sound_start": -7})
    )
    say("Hello there", over=tmp_path / "take.json", at=2).save(tmp_path / "both.json")
    clip = puppet.load(tmp_path / "both.json")
    assert clip.faps["head_yaw"].tolist() == t.tolist()
    with pytest.raises(PuppetError, match="also an input"):
        say("Hi", over=tmp_path / "take.json").save(tmp_path / "room.wav")
    assert clip.visemes[0].start == pytest.approx(9.12, abs=0.05)
    sound = samples_of(clip.sound)
    tone = abs((sound * np.exp(2.5j * np.arange(len(sound)))).reshape(-1, 8000).mean(1)) * 10
    assert tone[[0, 2, 8]] == pytest.approx(1, abs=0.15)
    assert tone[5] < 0.35
    assert sound[36000:42000].std() > 0.05


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([""], "nothing to say"),
        ([], "nothing to say"),
        (["Hi", "--voice", "bob"], "'bob' is not a voice"),
        (["Hi", "--voice", "espeak:klingon"], "not a language code"),
        (["Hi", "--voice", "en_US-john-medium"], "could not be downloaded"),
        (["Hi", "--voice", "gone.onnx"], "gone.onnx: no such file"),
        (["Hi", "--rate", "175"], "from 0.5 to 2.5"),
        (["Hi", "--volume", "nan"], "from 0 to 2"),
        (["--file", "gone.txt"], "gone.txt: no such file"),
        (["--file", DATA / "rig-format-1.glb"], "not plain text"),
        (["Hi", "--at", "2"], "needs `over`"),
    ],
)
def test_failures_have_one_message_and_leave_nothing(arguments, message, tmp_path):
    offline = {"HF_ENDPOINT": NO_HUB, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert message in one_message(
        run_puppet("say", *arguments, "-o", tmp_path / "a.json", **offline)
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("engine", "message"),
    [("time.sleep(600)", "gave no answer in"), ("os._exit(9)", "crashed"), ("1 / 0", "division")],
)
def test_a_system_engine_that_hangs_or_dies_is_reported(engine, message, tmp_path, monkeypatch):
    (tmp_path / "pyttsx3.py").write_text(f"import os, time\ndef Engine(**_): {engine}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.setattr("puppet.speech.voices.system_voice.TIMEOUT_S", 3.0)
    with pytest.raises(PuppetError, match=f"the system's speech engine.*{message}"):
        say("Hello", voice="system")


def test_voices_are_listed_with_no_network(tmp_path):
    done = run_puppet("say", "--list-voices", HF_ENDPOINT=NO_HUB, XDG_CACHE_HOME=str(tmp_path))
    names = [line.split()[0] for line in done.stdout.splitlines()]
    assert {hub.DEFAULT, "espeak", "espeak:de", "system"} <= set(names)


@pytest.fixture
def voice_hub(tmp_path, monkeypatch):
    """Serve one voice, whose model is not a real one."""
    folder = tmp_path / "hub" / hub.REPOSITORY / "resolve/main"
    (folder / "en").mkdir(parents=True)
    files = {f"en/{hub.DEFAULT}.onnx{end}": b"content" + end.encode() for end in ("", ".json")}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    sums = {
        name: {"md5_digest": hashlib.md5(content).hexdigest()} for name, content in files.items()
    }
    (folder / "voices.json").write_text(json.dumps({hub.DEFAULT: {"files": sums}}))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv("PUPPET_MODELS", raising=False)
        yield folder
        server.shutdown()


def test_a_voice_is_fetched_once(voice_hub, monkeypatch):
    model = hub.fetch_voice("EN-us-ljspeech-medium")
    assert model.read_bytes() == b"content"
    with pytest.raises(PuppetError, match=f"Did you mean {hub.DEFAULT}"):
        hub.fetch_voice("en_US-ljspeach-medium")
    monkeypatch.setenv("HF_ENDPOINT", NO_HUB)
    assert hub.fetch_voice(hub.DEFAULT) == model


def test_a_bad_download_is_not_kept_and_espeak_stands_in(voice_hub):
    (voice_hub / f"en/{hub.DEFAULT}.onnx").write_bytes(b"cont")
    with pytest.warns(UserWarning, match="eSpeak NG.*wrong checksum"):
        assert puppet.say("Hello").visemes
    assert not hub.installed()


def test_a_damaged_voice_is_named_and_only_the_default_has_a_stand_in(voice_hub):
    with pytest.warns(UserWarning, match="eSpeak NG.*damaged"):
        assert puppet.say("Hello").visemes
    with pytest.raises(PuppetError, match=r"medium\.onnx: .*damaged"):
        puppet.say("Hello", voice=hub.DEFAULT)


def test_piper_comes_from_the_models_folder_before_any_download(piper, monkeypatch):
    monkeypatch.setenv("PUPPET_MODELS", str(Path(piper).parent))
    monkeypatch.setenv("HF_ENDPOINT", NO_HUB)
    assert hub.fetch_voice(hub.DEFAULT) == Path(piper)

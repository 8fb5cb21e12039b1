import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puppet import PuppetError
from puppet.formats.text import read_text
from puppet.speech.script import Pronunciations, read_pronunciations, read_script
from puppet.speech.script.numbers import as_said_in_english
from puppet.speech.script.parts import LONGEST_PART, MAX_LETTERS


def parts(text, **options):
    return read_script(text, Pronunciations(), **options)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Okafor met Mrs. Lee at 3.30 p.m. on Main St. today.", "Was it late?", "No!"],
        ["J. R. Smith lives in the U.S. now.", '"Really?"', "Yes... and e.g. here."],
        ["So am I.", "See no. 5."],
        ["\u4f60\u597d\u3002", "\u518d\u89c1\u3002"],
    ],
)
def test_text_is_cut_between_sentences_and_not_at_abbreviations(sentences):
    assert [part.written for part in parts(" ".join(sentences))] == sentences


def test_a_blank_line_is_a_longer_break_and_a_wrapped_line_is_none():
    title, first, _ = parts("A title\r\n\r\nIt goes\r\non. And on.")
    assert first.written == "It goes on."
    assert title.silence_s > first.silence_s


@pytest.mark.parametrize(
    ("tag", "seconds"),
    [
        ("[pause 1.5]", 1.5),
        ("[PAUSE 1,5s]", 1.5),
        ("[pause: 200 ms]", 0.2),
        ("[ pause ]", 0.5),
        ("[pause\u00a02]", 2),
    ],
)
def test_a_pause_as_people_type_it(tag, seconds):
    _, pause, _ = parts(f"One {tag} two")
    assert (pause.spoken, pause.silence_s) == ("", seconds)


def test_a_mood_lasts_until_the_next_and_does_not_cut_its_sentence():
    one, two, three, end = parts("I am so [Happy] glad. Yes. [neutral] Done. [sad]")
    assert one.spoken == "I am so glad."
    assert [mood for _, mood in one.moods] == ["neutral", "happy"]
    assert (two.moods[-1][1], three.moods[-1][1], end.moods[-1][1]) == ("happy", "neutral", "sad")


def test_other_brackets_are_read_out_but_never_reach_a_voice_as_markup():
    (part,) = parts("See [note 3] and [[h@loU]] <b>now</b> \x0150S")
    assert part.spoken == "See (note 3) and ((h@loU)) b now /b 50S"
    assert part.written == "See [note 3] and [[h@loU]] <b>now</b> 50S"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "nothing to say"),
        (" [happy] ... [pause 2]", "nothing to say"),
        ("a [pause 500]", "from 0 to 60 seconds"),
        ("a [pause -1]", "from 0 to 60 seconds"),
        ("a" * (MAX_LETTERS + 1), "longer than"),
    ],
    ids=["empty", "tags", "long pause", "negative pause", "too long"],
)
def test_bad_text_is_refused(text, message):
    with pytest.raises(PuppetError, match=message):
        parts(text)


def test_a_live_line_starts_with_a_short_part_that_ends_at_a_breath():
    first, rest = parts(
        "When the bell rang, all of the children ran out into the yard.", first_longest=44
    )
    assert (first.spoken, first.silence_s) == ("When the bell rang,", 0)
    assert rest.spoken.startswith("all of")


@given(st.lists(st.sampled_from(["[sad]", "[pause]", ". ", "\n\n", "["]) | st.text(), max_size=30))
def test_any_text_gives_short_plain_parts_or_one_message(bits):
    try:
        script = parts("".join(bits) * 3)
    except PuppetError as error:
        assert "nothing to say" in str(error)
        return
    for part in script:
        assert len(part.written) <= LONGEST_PART
        assert not set(part.spoken) & set("[]<>{}\0\1")
        assert all(0 <= share <= 1 for share, _ in part.moods)


@given(st.lists(st.sampled_from(["cat", "Dr.", "end.", "a,", "x" * 300, "\n\n"]), max_size=200))
def test_no_word_is_lost(words):
    text = " ".join(["Start", *words])
    assert "".join("".join(part.written.split()) for part in parts(text)) == "".join(text.split())


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("$5.50, or $1.", "5 dollars 50, or 1 dollar."),
        ("\u00a32.5 million", "2.5 million pounds"),
        (
            "$5k, $1.5B, $5 Million, $5x",
            "5 thousand dollars, 1.5 billion dollars, 5 Million dollars, $5x",
        ),
        ("in 1984, the 1960s", "in 19 84, the 19 60s"),
        ("1984.5 and 21984 and 1905", "1984.5 and 21984 and 1905"),
    ],
)
def test_money_and_years_are_said_as_people_say_them(written, said):
    assert as_said_in_english(written) == said


def test_a_pronunciation_takes_whole_words_in_any_case_and_leaves_captions_alone():
    names = Pronunciations(
        {"Siobhan": "shiv-awn", "C++": "see plus plus", "c": "sea", "a b": r"\1"}
    )
    (part,) = read_script("SIOBHAN's C++ and Siobhans", names)
    assert part.spoken == "shiv-awn's see plus plus and Siobhans"
    assert part.written == "SIOBHAN's C++ and Siobhans"
    assert names.respelled("A  b c") == r"\1 sea"


@pytest.mark.parametrize(
    "content",
    [
        "Zo\u00eb = zo-ee\nNg = ing\n".encode(),
        codecs.BOM_UTF8 + "My names\r\n\r\nZo\u00eb;zo-ee;\r\n;;\r\nng;ing;\r\n".encode(),
        "# names\nZo\u00eb\tzo-ee\nNg -> ing".encode("utf-16"),
        'word,said\n"Zo\u00eb", "zo-ee"\nNg: ing'.encode("cp1252"),
        "Zo\u00eb - zo-ee  # a friend\nNg,ing,a note".encode(),
        "Zoe\u0308 = zo-ee\rNg = ing".encode(),
    ],
)
@pytest.mark.filterwarnings("ignore:.*taken as a title")
def test_a_pronunciation_list_as_people_save_it(tmp_path, content):
    (path := tmp_path / "names.txt").write_bytes(content)
    assert read_pronunciations(path).respelled("Zo\u00eb Ng word") == "zo-ee ing word"


def test_a_line_that_is_no_entry_is_named(tmp_path):
    (path := tmp_path / "names.txt").write_text("Ng = ing\n\nSiobhan shiv awn\n")
    with pytest.raises(PuppetError, match=r"names\.txt: line 3 is not like"):
        read_pronunciations(path)


@given(st.binary(max_size=200) | st.text().map(lambda text: text.encode(errors="replace")))
def test_any_pronunciation_file_is_read_or_refused(tmp_path, content):
    (path := tmp_path / "names.txt").write_bytes(content)
    try:
        assert read_pronunciations(path).respelled("") == ""
    except PuppetError as error:
        assert "names.txt" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Hi",
        "\u00a35 please!",
        "5 \u00d7 3",
        "Caf\u00e9",
        "Zo\u00eb\u2019s na\u00efve r\u00e9sum\u00e9s",
    ],
)
def test_a_script_reads_the_same_in_the_usual_encodings(tmp_path, encoding, text):
    (path := tmp_path / "script.txt").write_bytes(text.encode(encoding))
    assert read_text(path) == text


def test_another_old_encoding_is_refused_and_not_misread(tmp_path):
    (path := tmp_path / "script.txt").write_bytes(
        "\u041f\u0440\u0438\u0432\u0435\u0442".encode("cp1251") * 2
    )
    with pytest.raises(PuppetError, match="UTF-8"):
        read_text(path)


def test_a_pronunciation_knows_where_words_end_in_any_script():
    ram, ming = "\u0930\u093e\u092e", "\u5c0f\u660e"
    names = Pronunciations({"Don": "dawn", ram: "R", ming: "M"})
    assert (
        names.respelled(f"Don, don't {ram} {ram}\u093e \u662f{ming}")
        == f"dawn, don't R {ram}\u093e \u662fM"
    )

"""Reading subtitle files, and which of their captions are speech."""

import pytest

from kinescribe import InputError
from kinescribe.film.dialogue.captions import of_speech
from kinescribe.film.media.subtitles import Line, read_lines

SRT = "1\n00:00:01,000 --> 00:00:02,500\n<i>{}</i>\n\n2\n00:00:04,000 --> 00:00:05,000\n{}\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "lines.srt").write_bytes(text.encode(encoding))
        return read_lines(tmp_path / "lines.srt")

    return read


@pytest.mark.parametrize(
    ("encoding", "first", "second"),
    [
        ("utf-8-sig", "Café?", "Zoë"),
        ("utf-16", "Café?", "李雷"),
        ("utf-16-be", "Hello there.", "Goodbye."),
        ("cp1252", "Renée n\u2019est pas là ce matin.", "Elle est déjà partie à la gare."),
        ("cp1251", "Где ты был вчера вечером?", "Дома, читал книгу."),
        ("shift_jis", "昨日はどこにいましたか。", "家で本を読んでいました。"),
    ],
)
def test_any_encoding_is_read(read, encoding, first, second):
    assert read(SRT.format(first, second).replace("\n", "\r\n"), encoding) == [(1, 2.5, first), (4, 5, second)]


@pytest.mark.parametrize("content", ["", "not subtitles", "WEBVTT\n\n1 --> 2\nHello.\n"])
def test_unreadable_subtitles_are_never_taken_for_silence(read, content):
    with pytest.raises(InputError, match=r"lines\.srt: .*be read"):
        read(content)


@pytest.mark.parametrize("between", ["\n\n", "\n \n", "\n\n\nNOTE 00:09.000\n\nthe next\n", "\n"])
def test_webvtt_text_is_kept_whole_and_alone(read, between):
    cues = [
        "00:01.000 --> 00:04.000 line:0\nI <00:02.000>am <00:03.000><c.loud>here</c>",
        "00:05.000 --> 00:06.000\n<v Ann>{braces} &lt;i&gt; 3 < 4 \\N",
        "1:00:07.000 --> 1:00:08.000\nFrom 00:01.000 to 00:02.000 in\n1984",
    ]
    assert read(between.join(["WEBVTT", *cues, ""])) == [
        (1, 4, "I am here"),
        (5, 6, "{braces} <i> 3 < 4 \\N"),
        (3607, 3608, "From 00:01.000 to 00:02.000 in\n1984"),
    ]


@pytest.mark.parametrize("blank", [" ", ""])
def test_rolling_captions_give_each_row_once(read, blank):
    cues = [
        f"00:01.000 --> 00:02.990\n{blank}\ngood<00:00:01.500><c> day</c>",
        f"00:02.990 --> 00:03.000\ngood day\n{blank}",
        "00:03.000 --> 00:04.990\ngood day\n[Music]",
        f"00:04.990 --> 00:05.000\n{blank}\n{blank}",
        f"00:05.000 --> 00:06.000\n{blank}\nno",
        "00:06.000 --> 00:07.000\nno",
    ]
    lines = read("\n\n".join(["WEBVTT\nKind: captions", *cues]))
    assert lines == [(1, 2.99, "good day"), (3, 4.99, "[Music]"), (5, 6, "no"), (6, 7, "no")]


def speech_in(*texts):
    return [line.text for line in of_speech([Line(0, 1, text) for text in texts])]


@pytest.mark.parametrize(
    "sound",
    [
        *("[thunder]", "(glass\nbreaks)", "*Tür knallt*", "♫", "♪ slow jazz ♪", "# organ music #", "\uff08足音\uff09"),
        *("TYRES SCREECH", "СТУК В ДВЕРЬ", "DR. LEE: [coughs]", "- [gasps]\n- (both laugh)", "♪ TENSE MUSIC ♪"),  # noqa: RUF001
    ],
)
def test_a_caption_that_names_a_sound_is_not_speech(sound):
    assert speech_in("Come in.", sound) == ["Come in."]


@pytest.mark.parametrize(
    "said",
    [
        *("STOP!", "NO.", "I SAID GET OUT", "DON'T MOVE", "THE KEYS ARE ON THE KITCHEN TABLE", "ANN: Hello", "42"),
        *("[sighs] fine", "DOOR SLAMS\nHello", "♪ Row the boat ♪", "♪ and you are mine ♪", "(Are they gone?)"),
        *("He said:", "こんにちは", "okay"),
    ],
)
def test_whatever_could_be_speech_is(said):
    assert speech_in("Come in.", "Sit down.", said)[2:] == [said]


def test_dialogue_that_is_all_in_capitals_is_speech():
    assert speech_in("[door slams]", "WHERE IS IT?", "OVER THERE") == ["WHERE IS IT?", "OVER THERE"]
    assert speech_in("GOOD MORNING", "HELLO") == ["GOOD MORNING", "HELLO"]
    assert speech_in("[music]", "DOG BARKS") == []

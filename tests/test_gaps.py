import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinescribe import InputError
from kinescribe.film.gaps import Gaps, merged, speaking_time
from kinescribe.film.subtitles import read_subtitles

SRT = "1\n00:00:01,000 --> 00:00:02,500\n<i>Café?</i>\n\n2\n00:00:04,000 --> 00:00:05,000\n[door slams]\n"
VTT = "WEBVTT\n\nNOTE by hand\n\n00:01.000 --> 00:02.500 line:80%\nCafé?\n\n00:04.000 --> 00:05.000\n♪ ♪\n"


@pytest.mark.parametrize(
    "content", [SRT.encode(), SRT.replace("\n", "\r\n").encode("utf-8-sig"), SRT.encode("cp1252"), VTT.encode()]
)
def test_subtitles_give_the_times_of_speech_but_not_of_sounds(tmp_path, content):
    (tmp_path / "lines.txt").write_bytes(content)
    assert [line[:2] for line in read_subtitles(tmp_path / "lines.txt")] == [(1.0, 2.5)]


@pytest.mark.parametrize("content", [b"", b"not subtitles", SRT.encode("utf-16")])
def test_unreadable_subtitles_are_never_taken_for_silence(tmp_path, content):
    (tmp_path / "lines.srt").write_bytes(content)
    with pytest.raises(InputError, match=r"lines\.srt: can't be read as subtitles"):
        read_subtitles(tmp_path / "lines.srt")


def test_a_sentence_waits_for_the_gap_but_not_for_long():
    assert Gaps([(0, 3)], 20).take("One two three four", (1, 4)) == (3.1, 4.265)
    assert Gaps([(0, 9)], 20).take("One two three four", (1, 4)) is None


# Times are kept to the millisecond.
span = st.tuples(st.integers(0, 60_000), st.integers(100, 6000)).map(lambda pair: (pair[0] / 1000, sum(pair) / 1000))
spans = st.lists(span, max_size=12)


@given(spans, spans, st.integers(1, 12))
def test_spoken_sentences_touch_neither_dialogue_nor_each_other(lines, seen, words):
    gaps = Gaps(merged(lines, 60), 60)
    spoken = [found for when in sorted(seen) if (found := gaps.take("word " * words, when))]
    for index, (start, end) in enumerate(spoken):
        assert start >= 0 and end <= 60.001
        assert end - start == pytest.approx(speaking_time("word " * words), abs=0.002)
        assert all(end <= first or start >= last for first, last in lines + spoken[:index])

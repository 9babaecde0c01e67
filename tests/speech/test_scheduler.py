import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinescribe.speech.scheduler import Scheduler, speaking_time
from kinescribe.speech.spans import merged, uncovered


def test_what_is_uncovered():
    cover = [(1, 2), (3, 4), (8, 9)]
    assert uncovered([(0, 1), (1.5, 5), (8, 8.5), (9, 10)], cover) == [(0, 1), (2, 3), (4, 5), (9, 10)]


def test_a_sentence_waits_for_the_gap_but_not_for_long():
    assert Scheduler([(0, 3)], 20).take("One two three four", (1, 4)) == (3.1, 4.265)
    assert Scheduler([(0, 9)], 20).take("One two three four", (1, 4)) is None


# Times are kept to the millisecond.
span = st.tuples(st.integers(0, 60_000), st.integers(100, 6000)).map(lambda pair: (pair[0] / 1000, sum(pair) / 1000))
spans = st.lists(span, max_size=12)


@given(spans, spans, st.integers(1, 12))
def test_spoken_sentences_touch_neither_dialogue_nor_each_other(lines, seen, words):
    gaps = Scheduler(merged(lines, 60), 60)
    spoken = [found for when in sorted(seen) if (found := gaps.take("word " * words, when))]
    for index, (start, end) in enumerate(spoken):
        assert start >= 0 and end <= 60.001
        assert end - start == pytest.approx(speaking_time("word " * words), abs=0.002)
        assert all(end <= first or start >= last for first, last in lines + spoken[:index])

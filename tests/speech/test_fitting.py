from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("av")

from kinescribe import Cue, Description, Source
from kinescribe.speech.fitting import FASTEST, Schedule
from kinescribe.speech.scheduler import Scheduler, speaking_time
from kinescribe.speech.spans import merged


def scheduled(cues, lengths, dialogue=(), extended=False, may_wait=False):
    source = Source("film.mp4", None, "", "film", 60, 25)
    description = Description(source=source, model="", cues=cues, dialogue=list(dialogue))
    return Schedule(description, lengths, extended, lambda first, last: (first + last) / 2, may_wait)


def cue(start, end, spoken=True):
    return Cue(f"c{start}", start, end, "Words.", spoken=(start, end) if spoken else None)


@pytest.mark.parametrize(("length", "speed"), [(1.5, 1), (2.4, 1.2), (2.8, FASTEST), (3.0, None)])
def test_a_sentence_is_hurried_only_as_much_as_it_must_be_and_never_beyond_the_limit(length, speed):
    schedule = scheduled([cue(1, 2)], [length], [(3.1, 9)])
    assert [one.speed for one in schedule.said] == pytest.approx([speed] if speed else [])
    assert [one.reason for one in schedule.left_out] == ([] if speed else ["needs 2.3 s, and has 2.1 s"])


def test_a_sentence_without_a_time_takes_the_room_that_is_left_but_not_anothers():
    cues = [cue(1, 2, spoken=False), cue(4, 5), cue(4.2, 4.5, spoken=False), cue(5.5, 9)]
    schedule = scheduled(cues, [2, 1, 2, 3])
    assert [one.start for one in schedule.said] == [1, 4, 5.5]
    assert [one.cue for one in schedule.left_out] == [cues[2]]


def test_a_planned_time_inside_dialogue_is_not_obeyed():
    assert not scheduled([cue(4, 5)], [1], [(3, 6)]).said


def test_the_film_waits_only_for_what_is_left_and_while_the_thing_is_in_view():
    schedule = scheduled([cue(1, 2.5)], [5], [(3, 9)], extended=True)
    assert (schedule.holds.before(2.49), schedule.holds.before(2.5)) == (0, pytest.approx(3.64))


def test_the_film_waits_in_a_pause_that_shows_the_thing_or_else_where_the_talk_is_quietest():
    cues = [cue(3.2, 9, spoken=False), cue(20, 22, spoken=False)]
    schedule = scheduled(cues, [5, 2], [(3, 7), (7.4, 40)], extended=True)
    assert [start for start, _ in schedule.under] == pytest.approx([7.1, 21])


span = st.tuples(st.integers(0, 59_000), st.integers(100, 6000)).map(lambda pair: (pair[0] / 1000, sum(pair) / 1000))
sentence = st.tuples(span, st.integers(1, 12), st.floats(0.7, 2))


@given(st.lists(span, max_size=12), st.lists(sentence, max_size=12), st.booleans())
def test_sentences_keep_their_times_and_touch_neither_dialogue_nor_each_other(lines, sentences, extended):
    dialogue, sentences = merged(lines, 60), sorted(sentences)
    gaps, cues, lengths = Scheduler(dialogue, 60), [], []
    for number, (seen, words, slowness) in enumerate(sentences):
        cues.append(Cue(str(number), *seen, "word " * words, spoken=gaps.take("word " * words, seen)))
        lengths.append(speaking_time(cues[-1].text) * slowness)
    schedule = scheduled(cues, lengths, dialogue, extended)
    assert len(schedule.said) + len(schedule.left_out) == len(cues)
    for one in schedule.left_out:
        assert not extended and (one.cue.spoken is None or sentences[int(one.cue.id)][2] > FASTEST - 0.01)
    assert all(one.end < following.start for one, following in pairwise(schedule.said))
    held = 0
    for one, (first, last) in zip(schedule.said, schedule.under, strict=True):
        assert (one.end - one.start) * one.speed == pytest.approx(lengths[int(one.cue.id)])
        assert one.speed <= FASTEST + 1e-6 and last <= 60 + 1e-6
        assert one.end <= last + held + one.held + 1e-6
        assert first == last or all(last <= start or first >= end for start, end in dialogue)
        assert not one.cue.spoken or abs(one.start - held - one.cue.spoken[0]) < 0.15
        held += one.held


def test_a_scripts_line_is_hurried_before_it_delays_the_next_and_never_costs_the_next_its_place():
    def outcome(length, dialogue=()):
        said = scheduled([cue(1, 3), cue(3, 5)], [length, 1.35], dialogue, may_wait=True).said
        return [(one.cue.start, round(one.start, 2), round(one.speed, 2), round(one.late, 2)) for one in said]

    assert outcome(2.28) == [(1, 1, 1.2, 0), (3, 3, 1, 0)]
    assert outcome(2.5 * FASTEST) == [(1, 1, FASTEST, 0), (3, 3.6, 1, 0.6)]
    assert outcome(2.5 * FASTEST, [(4.5, 9)]) == outcome(4 * FASTEST) == [(3, 3, 1, 0)]


moments = st.lists(st.tuples(st.integers(0, 300), st.integers(3, 50)), max_size=12)


@given(moments, moments)
def test_a_script_loses_no_line_by_waiting_and_covers_no_speech(lines, talk):
    cues, lengths = [cue(start / 10, start / 10 + 1) for start, _ in lines], [length / 10 for _, length in lines]
    dialogue = merged([(start / 10, (start + length) / 10) for start, length in talk], 60)
    said = scheduled(cues, lengths, dialogue, may_wait=True).said
    assert len(said) >= len(scheduled(cues, lengths, dialogue).said)
    assert all(-0.121 < one.start - one.cue.start < 1.501 for one in said)
    spans = sorted([*dialogue, *((one.start, one.end) for one in said)])
    assert all(one[1] + 0.099 < other[0] for one, other in pairwise(spans))

import numpy as np
import pytest

from kinescribe.motion.text.caption import Caption, Phrase
from kinescribe.motion.text.timed import Timed
from kinescribe.scoring.segmentation import Fit, Segmentation, in_common, motion_segment, score_segmentation


def caption_at(sentence, positions, steps=60, reach=5):
    windows = np.clip(np.add.outer(positions, [-reach, reach]), 0, steps)
    return Caption(sentence.split(), 0.0, np.zeros((len(positions), steps)), np.array(positions, float), windows, [])


# "walks forward then" covers steps 5-19 and 25-35, "kicks" and the end token 40-50 and 53-60.
CAPTION = caption_at("a person walks forward then kicks", [0, 2, 10, 14, 30, 45, 58])
WALK, KICK = Timed("walk", 1.2, 3.2), Timed("kick", 4.0, 5.0)


def test_a_phrase_takes_the_union_of_its_windows_not_their_hull():
    segment = motion_segment(CAPTION, Phrase("walk", 2, 5))
    assert segment.pieces == [(0.5, 1.9), (2.5, 3.5)]
    assert segment.seconds == pytest.approx(2.4)


def test_equations_14_to_16_match_a_case_worked_by_hand():
    walk, kick = score_segmentation([("take", CAPTION, [KICK, WALK])]).takes["take"]
    # Walk: 7 + 7 steps shared, of 24 predicted and 20 annotated. Its verb, at step 10, comes early.
    assert (walk.iou, walk.iop, walk.element_of, walk.verb_element_of) == pytest.approx((14 / 30, 14 / 24, 2 / 3, 0))
    # Kick: all 10 annotated steps, of 17 predicted with the end token's.
    assert (kick.iou, kick.iop, kick.element_of, kick.verb_element_of) == pytest.approx((10 / 17, 10 / 17, 1 / 2, 1))


def test_only_takes_whose_actions_are_all_named_in_order_are_scored():
    result = score_segmentation(
        [
            ("right", CAPTION, [WALK, KICK]),
            ("missed", CAPTION, [WALK, Timed("jump", 4, 5)]),
            ("reversed", CAPTION, [Timed("kick", 0, 1), WALK]),
            ("not annotated", CAPTION, []),
        ]
    )
    assert list(result.takes) == ["right", "missed", "reversed"]
    assert list(result.scored) == ["right"]


def fits(*ious):
    return [Fit("walk", iou, 1, 1, 1) for iou in ious]


def test_scores_are_averaged_within_a_take_first():
    result = Segmentation({"one": fits(0.8), "three": fits(0.5, 0.1, 0.0), "wrong": None})
    assert result.continuous("iou") == pytest.approx((0.8 + 0.2) / 2)
    assert result.by_threshold("iou", [0, 0.5, 0.6, 0.9]) == pytest.approx([1, (1 + 1 / 3) / 2, 1 / 2, 0])


def test_a_score_equal_to_the_threshold_reaches_it():
    result = score_segmentation([("take", caption_at("he walks", [0, 8, 8]), [Timed("walk", 0.8, 2.3)])])
    assert result.by_threshold("iop", [0.5, 0.55]) == [1, 0]


def test_an_empty_window_scores_nothing():
    result = score_segmentation([("take", caption_at("he walks", [0, 0, 0], reach=0), [WALK])])
    assert (result.continuous("iou"), result.continuous("iop")) == (0, 0)


def test_models_are_compared_on_the_takes_that_all_got_right():
    first = Segmentation({"a": fits(0.2), "b": fits(1.0), "c": None})
    second = Segmentation({"a": fits(0.4), "b": None, "c": fits(1.0)})
    assert [result.continuous("iou") for result in in_common([first, second])] == [0.2, 0.4]
    nothing = Segmentation({"a": None})
    assert [result.continuous("iou") for result in in_common([first, nothing])] == [None, None]

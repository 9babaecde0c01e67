import pytest

from benchmarks.continuous import timing_scores
from kinescribe.motion.text.timed import Timed


def test_scores_match_a_case_worked_by_hand():
    references = [Timed("walk", 0, 4), Timed("kick", 5, 6)]
    predictions = [Timed("walk", 1, 5, [1, 2, 3, 4.5]), Timed("wave", 5, 6, [5.5]), Timed("walk", 0, 1, [0])]
    # The first walk shares 3 s of a 5 s union; the kick is missed; two predictions are spare.
    expected = {"f1": 2 / 5, "iou": 0.6 / 2, "iop": 0.75 / 2, "element_of": 0.75 / 2}
    assert timing_scores([(predictions, references)]) == pytest.approx(expected)


def test_one_prediction_cannot_answer_two_references():
    references = [Timed("walk", 0, 2), Timed("walk", 2, 4)]
    assert timing_scores([([Timed("walk", 0, 4)], references)])["f1"] == pytest.approx(2 / 3)

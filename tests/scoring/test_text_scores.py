import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinescribe.errors import InputError
from kinescribe.scoring.text import text_scores, treebank_words


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("A person walks, then TURNS.", "a person walks then turns"),
        ("The man\u2019s arm doesn't move; he cannot.", "the man 's arm does n't move he can not"),
        ('waves his/her hand "back-and-forth"...', "waves his/her hand back-and-forth"),
        ("steps 1.5 m to 11 o'clock (twice)", "steps 1.5 m to 11 o'clock ( twice )"),
        ("kicks,then a <unk> & sits", "kicks then a <unk> & sits"),
    ],
)
def test_words_are_those_of_the_treebank_tokeniser(sentence, words):
    assert treebank_words(sentence) == words.split()


def test_bleu_and_rouge_match_a_case_worked_by_hand():
    scores = text_scores(["a man walks walks forward"], [["a man walks forward very slowly", "the man walks"]])
    # 4 of 5 words, 3 of 4 pairs, 1 of 3 triples and no four. Six words is the closest length.
    brevity = math.exp(1 - 6 / 5)
    precisions = [4 / 5, (4 / 5 * 3 / 4) ** (1 / 2), (4 / 5 * 3 / 4 * 1 / 3) ** (1 / 3), 0]
    assert [scores[f"bleu_{size}"] for size in (1, 2, 3, 4)] == pytest.approx([100 * brevity * p for p in precisions])
    precision, recall = 4 / 5, 4 / 6
    assert scores["rouge_l"] == pytest.approx(100 * 2.44 * precision * recall / (recall + 1.44 * precision))


def test_cider_matches_a_case_worked_by_hand():
    # Both takes have "he", so it weighs nothing; every other n-gram weighs log 2.
    # First take: words and pairs have cosine 1/sqrt(2), the reference's triple is missed, lengths differ by one.
    first = math.exp(-1 / 72) * (2 / math.sqrt(2)) / 4
    scores = text_scores(["he walks", "he sits"], [["he walks far"], ["he jumps"]])
    assert scores["cider"] == pytest.approx(100 * 10 * (first + 0) / 2)


def test_an_empty_prediction_scores_nothing():
    assert set(text_scores(["", "..."], [["he walks"], ["he sits"]]).values()) == {0}


@pytest.mark.parametrize("references", [[], [[]], ["he walks"], [["he walks"], ["he sits"]]])
def test_references_that_do_not_fit_the_predictions_are_refused(references):
    with pytest.raises(InputError):
        text_scores(["he walks"], references)


_sentences = st.lists(st.sampled_from(["a", "man", "walks", "left"]), min_size=1, max_size=9).map(" ".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(_sentences, st.lists(_sentences, min_size=1, max_size=3)), min_size=1, max_size=6))
def test_scores_agree_with_the_coco_scorers(takes):
    pytest.importorskip("pycocoevalcap")
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.rouge.rouge import Rouge

    takes = [*takes, ("a man walks left", ["a man walks left"])]
    predictions, references = zip(*takes, strict=True)
    given = dict(enumerate(references)), {number: [sentence] for number, sentence in enumerate(predictions)}
    expected = [
        *Bleu().compute_score(*given, verbose=0)[0],
        *(one.compute_score(*given)[0] for one in (Rouge(), Cider())),
    ]
    assert list(text_scores(predictions, references).values()) == pytest.approx([100 * x for x in expected], abs=1e-4)

import zipfile

import numpy as np
import onnx
import pytest

import kinescribe
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.motion.text.captioning.clauses import predicates
from kinescribe.motion.text.captioning.limbs import with_side
from kinescribe.motion.text.captioning.phrases import phrases_of
from kinescribe.motion.text.captioning.tokens import tokenise
from kinescribe.motion.text.captioning.unlisted import caption_phrases


def actions_in(sentence, wanted=None):
    return [phrase.action for phrase in phrases_of(tokenise(sentence), wanted)]


def test_language_segments_are_those_of_the_papers_figure_3():
    words = tokenise("A person walks forward, then turns around and walks back.")
    for wanted in (None, ["walk", "turn", "walk"]):
        assert [(phrase.first, phrase.stop) for phrase in phrases_of(words, wanted)] == [(2, 5), (5, 8), (8, 11)]


@pytest.mark.parametrize("action", ACTIONS.values(), ids=lambda action: action.name)
def test_each_action_is_found_in_its_own_words(action):
    limb = f"the left {action.part}" * action.limb_is_object
    assert actions_in(f"a person {action.phrase} {limb}") == [action.name]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Someone ran four steps in a circle", ["run"]),
        ("a standing person performs a squat", ["squat"]),
        ("he walks forward turns left sits back down", ["walk", "turn", "sit down"]),
        ("a human is walking and gets pushed", ["walk", "get pushed"]),
        ("a person picks a box up while kneeling", ["pick up", "kneel"]),
        ("a person acts like a cat", []),
    ],
)
def test_action_words(sentence, expected):
    assert actions_in(sentence) == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("a person curtsies", {"curtsy": "curtsies"}),
        ("the dancer slowly pirouettes then sits down", {"pirouette": "slowly pirouettes", "sit down": "sits down"}),
        ("a man walks and then dabs twice", {"walk": "walks", "dab": "dabs twice"}),
        ("someone is juggling while walking", {"juggle": "is juggling", "walk": "is walking"}),
        ("a person performs a curtsy to the left", {"curtsy": "performs a curtsy to the left"}),
        ("a person shakes hips and shoulders", {"shake": "shakes hips and shoulders"}),
        ("a person starts to walk", {"walk": "starts to walk"}),
        ("a person moves around", {}),
        ("a person is tired", {}),
        ("a person has a ball then the arms", {}),
        ("a person does a", {}),
        ("then a person is", {}),
    ],
)
def test_an_unlisted_verb_is_found_by_its_place(sentence, expected):
    words = tokenise(sentence)
    phrases = caption_phrases(words)
    said = [" ".join(word for word, _ in one) for one in predicates(words, phrases)] if phrases else []
    assert list(zip((phrase.action for phrase in phrases), said, strict=True)) == list(expected.items())


def test_annotated_actions_are_looked_for_in_order():
    assert actions_in("a person jumps then sits down then dabs", ["sit", "jump", "dab"]) == ["jump", "dab"]
    assert actions_in("a person jumps then walks", ["walk", "jump"]) == ["walk"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("a man waves his left hand and then he slowly sits down", ["waves their left hand", "slowly sits down"]),
        ("someone is running before jumping", ["is running", "is jumping"]),
        ("the human performs a squat then they turn left", ["performs a squat", "turns left"]),
        ("a person jumps up and down and then then with both hands", ["jumps up and down"]),
        ("walking forward while waving", ["is walking forward", "is waving"]),
        ("a persons makes a fast step", ["makes a fast step"]),
        ("the sim appears to walk forward", ["appears to walk forward"]),
        ("a person on their knees slowly and carefully stands up", ["slowly and carefully stands up"]),
        ("he steps back after a few seconds he shrugs", ["steps back", "shrugs"]),
        ("a left turn", ["does a left turn"]),
        ("a person in a sitting position", ["is in a sitting position"]),
        ("they squat and bring a box to lift", ["squats", "brings a box to lift"]),
        ("a person looks around then kicks an", ["looks around", "kicks"]),
        (
            "she waves her hand in front of her as if she is cold",
            ["waves their hand in front of them as if the person is cold"],
        ),
        ("a human waves with its hand", ["waves with their hand"]),
        ("a man jumps several small hops", ["jumps several small hops"]),
        ("a person waves with the left hand the left hand hand", ["waves with the left hand"]),
        ("a person dances the cha cha cha", ["dances the cha cha cha"]),
    ],
)
def test_each_phrase_becomes_a_predicate(sentence, expected):
    words = tokenise(sentence)
    assert [" ".join(word for word, _ in one) for one in predicates(words, phrases_of(words))] == expected


@pytest.mark.parametrize(
    ("said", "side", "expected"),
    [
        ("waves their left hand", "right", "waves their right hand"),
        ("waves the left hand with the right arm out", "left", "waves the left hand with the right arm out"),
        ("waves the left hand with the right arm out", "right", "waves the right hand with the left arm out"),
        ("waves to their left hand side", "right", "waves to their left hand side"),
        ("waves with both of their hands", "left", "waves with the left hand"),
        ("waves their left arm twice", "both", "waves both arms twice"),
        ("waves the left hand and the right hand", "both", "waves the left hand and the right hand"),
        ("waves on the left leg", "right", "waves on the left leg"),
    ],
)
def test_the_measured_side_replaces_the_acting_limbs(said, side, expected):
    corrected = with_side([(word, index) for index, word in enumerate(said.split())], "hand", side)
    assert " ".join(word for word, _ in corrected) == expected


def test_the_bundled_models_caption_is_its_cues_joined(bvh):
    cues = [cue for cue in kinescribe.describe(bvh).cues if cue.action != "stand"]
    best, *others = kinescribe.caption(bvh, beam=3)
    assert best.text == "a person " + " then ".join(cue.text.removeprefix("A person ")[:-1] for cue in cues)
    assert others and all(one.text != best.text and one.log_probability < best.log_probability for one in others)
    assert best.attention.shape[0] == len(best.positions) == len(best.words) + 1
    for phrase, cue in zip(best.phrases, cues, strict=True):
        looked_at = np.flatnonzero(best.attention[phrase.first : phrase.stop].sum(axis=0)) / 10
        assert phrase.action == cue.action and cue.start - 0.1 <= looked_at.min() <= looked_at.max() < cue.end
        first, stop = best.windows[phrase.first]
        assert best.attention[phrase.first, first:stop].sum() == pytest.approx(best.attention[phrase.first].sum())


def test_a_caption_of_a_stretch(bvh):
    (caption,) = kinescribe.caption(bvh, end=4)
    assert ([phrase.action for phrase in caption.phrases], caption.attention.shape[1]) == (["wave"], 40)
    with pytest.raises(kinescribe.InputError, match=r"take\.bvh: a beam of 0"):
        kinescribe.caption(bvh, beam=0)


def test_a_model_stored_without_attention_still_describes(bvh, tmp_path):
    with zipfile.ZipFile(BUNDLED) as source, zipfile.ZipFile(tmp_path / "old.model", "w") as old:
        decoder = onnx.load_from_string(source.read("decoder.onnx"))
        del decoder.graph.output[3]
        old.writestr("decoder.onnx", decoder.SerializeToString())
        for name in ("settings.json", "encoder.onnx"):
            old.writestr(name, source.read(name))
    assert kinescribe.describe(bvh, model=tmp_path / "old.model").cues == kinescribe.describe(bvh).cues
    with pytest.raises(kinescribe.ModelError, match="train it again"):
        kinescribe.caption(bvh, model=tmp_path / "old.model")

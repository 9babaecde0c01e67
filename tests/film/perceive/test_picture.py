"""The steps from the two models' answers to events. No model runs here."""

from types import SimpleNamespace

import numpy as np
import pytest
from films import head_track

from kinescribe.film.narrate.wording import predicate_of
from kinescribe.film.networks.matcher import unit
from kinescribe.film.perceive.picture.actors import cast
from kinescribe.film.perceive.picture.claims import LEAST_CONFIDENCE, Claim
from kinescribe.film.perceive.picture.clauses import clauses_of
from kinescribe.film.perceive.picture.phrases.books import books
from kinescribe.film.perceive.picture.phrases.ranking import ranking
from kinescribe.film.perceive.picture.proposals import proposed
from kinescribe.film.perceive.picture.scenes import place_of, scenes_among
from kinescribe.film.perceive.picture.sights import Sight
from kinescribe.film.perceive.picture.telling import Found, events_of, is_seen_from_outside, most_telling
from kinescribe.film.perceive.picture.witnesses import is_belied
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.film.tracking.scan import Sample


def looks_like(words, book="doings"):
    """The embedding of a picture that shows just that."""
    own = ranking(book)
    return own.embeddings[[" ".join(filter(None, one[2:])) for one in own.phrases].index(words)]


def sight_of(whole, *bodies, shot=0, places=(0.25, 0.5, 0.9)):
    heads = {track: head_track(0, 3, (places[track], 0.3), shot=shot) for track in range(len(bodies))}
    boxes = {track: (places[track] - 0.1, 0, places[track] + 0.1, 1) for track in heads}
    return Sight(Stretch(shot, 0, 3, heads), [1, 2], whole, dict(enumerate(bodies)), boxes, {})


def test_the_bundled_embeddings_are_those_of_the_phrases_as_they_stand():
    for name, book in books().items():
        assert ranking(name).phrases == list(book), "run `kinescribe train phrases`"


@pytest.mark.parametrize(
    ("sentence", "clauses"),
    [
        ("A person is polishing a large brass lamp in a shed.", [("", "polish", "a brass lamp")]),
        (
            "A person is seen kneading dough and talking to another man.",
            [("", "knead", "dough"), ("", "talk", "to someone")],
        ),
        ("A person is combing her long hair.", [("", "comb", "their hair")]),
        ("A person is holding a piece of paper, while a woman is singing.", [("", "hold", "paper")]),
        ("A person is wearing a red coat, standing in a field.", []),
        ("A person is opening a small, round", []),
        ("A person is lifting a heavy wooden", []),
        ("A group of people are marching down a street.", [("", "march", "down a street")]),
        ("A person's hand is turning a dial.", [("", "turn", "a dial")]),
        ("A brown otter is floating on a river.", [("an otter", "float", "on a river")]),
        ("A tall tower with lights glowing at night.", [("a tower", "", "")]),
        ("A close-up of a dog.", []),
        ("A", []),
    ],
)
def test_any_verb_is_taken_with_its_object_and_without_gender_or_trailing_detail(sentence, clauses):
    assert clauses_of(sentence) == clauses


def test_a_line_is_proposed_as_exactly_as_it_is_sure():
    def first(picture):
        return next(f"{claim.verb} {claim.rest}".strip() for claim in proposed(sight_of(picture)))

    assert first(looks_like("cut an onion")) == "cut an onion"
    assert first(unit(looks_like("cut an onion") + looks_like("cut bread") + looks_like("cut meat"))) == "cut food"
    assert first(looks_like("talk on a talk show")) == "talk"
    assert not [claim for claim in proposed(sight_of(looks_like("stand in a gym"))) if claim.sort == "doing"]


def test_either_model_can_sink_a_claim():
    def confidence(share, odds):
        return Claim("doing", "", "hug", "", share, is_volunteered=True, odds=odds).confidence

    assert confidence(0.6, 4) > LEAST_CONFIDENCE > max(confidence(0.6, -2), confidence(0.01, 3))


def test_the_one_who_acts_is_mentioned_with_whoever_it_is_done_to():
    idle, guitar, hug = map(looks_like, ("stand still", "play the guitar", "hug someone"))
    cast(playing := Claim("doing", "", "play", "the guitar", 0.9), sight_of(guitar, idle, guitar), guitar, {})
    cast(hugging := Claim("doing", "", "hug", "someone", 0.9), sight_of(hug, hug, idle, idle), hug, {})
    assert (playing.who, hugging.who, hugging.other) == ([1], [0], 1)
    (event,) = events_of(hugging, 0, 3)
    assert (event.who, event.verb, event.object, event.other) == (0, "hug", None, 1)


@pytest.mark.parametrize(("mouths", "who"), [({0: 0.0, 1: 0.6}, [1]), ({0: None, 1: None}, [0, 1])])
def test_the_mouth_says_who_talks(mouths, who):
    talk = looks_like("talk")
    cast(claim := Claim("speech", "", "talk", "", 0.9), sight_of(talk, talk, talk), talk, mouths)
    assert claim.who == who


@pytest.mark.parametrize(
    ("shown", "said"), [("a person's hands", "hands cut food"), ("a cartoon rabbit", "a cartoon rabbit cuts food")]
)
def test_an_action_needs_no_head(shown, said):
    cast(claim := Claim("doing", "", "cut", "food", 0.9), sight_of(looks_like(shown, "subjects")), None, {})
    assert [predicate_of(event).rest for event in events_of(claim, 0, 3)] == [said]


def test_one_thing_is_said_once():
    claims = [
        Claim("doing", "", "hold", "a gun", 0.9, [0]),
        Claim("doing", "", "aim", "a gun", 0.8, [0]),
        Claim("subject", "a gun", "", "", 0.9),
        Claim("doing", "", "run", "", 0.8, [1]),
    ]
    assert [one.claim.verb for one in most_telling([Found(claim, None) for claim in claims])] == ["aim", "run"]


@pytest.mark.parametrize(
    ("subject", "verb", "shot", "is_outside"),
    [("a steam train", "pass", 0, True), ("a train", "pass", 1, False), ("a cat", "pass", 0, False)],
)
def test_nobody_is_aboard_what_they_watch_go_by(subject, verb, shot, is_outside):
    stretches = [Stretch(0, 0, 3, {}), Stretch(1, 3, 6, {})]
    place = Found(Claim("place", "", "", "aboard a train", 0.9), stretches[0])
    thing = Found(Claim("subject", subject, verb, "", 0.9), stretches[shot])
    assert is_seen_from_outside(place, [place, thing]) == is_outside


def test_a_scene_lasts_while_its_cuts_return_to_a_set_up():
    kitchen, beach = looks_like("in a kitchen", "places"), looks_like("on a beach", "places")
    face = looks_like("in a close-up of a face", "places")
    middle = np.mean([kitchen, beach, face], 0)  # phrases are far more alike than pictures are
    sights = [sight_of(unit(one - 0.5 * middle), shot=shot) for shot, one in enumerate([kitchen, face, kitchen, beach])]
    scenes = scenes_among(sights, {})
    assert [[claim.rest for claim, _ in place_of(scene)] for scene in scenes] == [["in a kitchen"], ["on a beach"]]


def test_nobody_walks_on_the_spot_or_talks_in_silence():
    samples = [Sample(step / 6, [], (1.0, 0.0, 0.0), False) for step in range(60)]
    analysis = SimpleNamespace(poses={}, samples=samples, film=SimpleNamespace(aspect=16 / 9))
    stretch = Stretch(0, 0, 3, {0: head_track(0, 3, (0.5, 0.3)), 1: head_track(0, 3, (0.1, 0.3), (0.9, 0.3))})

    def belied(verb, who, speech=()):
        claim = Claim("speech" if verb == "talk" else "doing", "", verb, "", 0.9, [who])
        return is_belied(claim, SimpleNamespace(analysis=analysis, speech=list(speech)), stretch)

    assert belied("walk", 0) and not belied("walk", 1)
    assert belied("talk", 0, [(5, 9)]) and not belied("talk", 0, [(2, 9)]) and not belied("talk", 0)

"""What is kept of the vision-language model's answers. The answers here are scripted."""

import numpy as np
import pytest

from kinescribe.film.narrate.labels import choose_labels
from kinescribe.film.narrate.wording import predicate_of
from kinescribe.film.perceive.events import DOUBTFUL, Event, Thing
from kinescribe.film.perceive.picture.actions import find_actions
from kinescribe.film.perceive.picture.appearance import captioned_clothes, doubting_hues, find_appearance
from kinescribe.film.perceive.picture.captions import captions_of
from kinescribe.film.perceive.picture.scenery import find_scenery


class Scripted:
    def __init__(self, first, second, yes=(), odds=3.0):
        self.said, self.yes, self.sure = [first, second], yes, odds

    def __getitem__(self, some):
        return self

    def answers(self, question, most_tokens):
        return self.said

    def odds(self, questions):
        return np.array(
            [[self.sure if any(word in question for word in self.yes) else -1 for question in questions]] * 2
        )


def said(events):
    return [" ".join(predicate_of(event)).strip() for event in events]


def worn(events):
    """How each mark alone would label somebody."""
    labels = [choose_labels({"p1": [event]}, None)["p1"] for event in events]
    return [label.removeprefix("the person ") for label in labels if label != "person 1"]


def doings(first, second, yes, body_shown=3, travels=False):
    views = Scripted(first, second, yes)
    return {*said(find_actions(views, captions_of(views), body_shown, travels))}


def test_only_what_both_views_name_and_confirm_is_kept():
    first = "A man in a black jacket is sitting on a red leather couch, holding a gun."
    second = "A woman is sitting on a brown leather couch and holding a phone."
    assert doings(first, second, ["sitting", "holding"]) == {"sit on a leather couch", "sit"}
    assert doings(first, first, ["holding"]) == {"hold a gun"}
    assert doings(first, first, []) == set()


@pytest.mark.parametrize(
    "caption",
    [
        "A man and a woman are dancing on a stage.",
        "Two people are dancing.",
        "A man is talking to a woman who is dancing.",
        "A man is talking, while another man is dancing.",
        "A man is talking in a room with a dog dancing.",
        'A man is reading a sign that says "dancing".',
    ],
)
def test_what_others_do_is_not_given_to_the_subject(caption):
    assert doings(caption, caption, ["dancing"]) == set()


def test_the_models_guess_at_gender_never_reaches_a_sentence():
    caption = "A woman is holding her umbrella."
    assert doings(caption, caption, ["holding"]) == {"hold an umbrella"}
    assert doings("A man is holding a girl.", "A man is holding a girl.", ["holding"]) == set()


def test_a_phrase_cut_short_by_the_token_limit_is_left_out():
    caption = "A man is holding a large, black"
    assert doings(caption, caption, ["holding"]) == set()


def test_walking_needs_measured_travel_and_standing_needs_a_body():
    caption, yes = "A man is walking on a bridge.", ["walking", "standing"]
    assert "walk on a bridge" in doings(caption, caption, yes, travels=True)
    assert doings(caption, caption, yes) == {"stand on a bridge", "stand"}
    assert doings(caption, caption, yes, body_shown=0.2) == set()


@pytest.mark.parametrize(
    ("first", "second", "sentences"),
    [
        (
            "A large, glowing ship is flying over a cityscape.",
            "A large ship is flying above a city.",
            ["a large ship flies over a city"],
        ),
        ("The image shows a kitchen with a table.", "A dim kitchen with a stove.", ["a kitchen"]),
        ("A red and black car.", "A red and black car.", ["a car"]),
        ("A machine with pipes in a factory.", "A machine with pipes in a factory.", ["a machine with pipes"]),
        ("A city at night.", "A robot in a futuristic city.", []),
        ("A satellite in the background.", "A tank in the background.", []),
        ("A man is standing on a bridge.", "A person is walking on a bridge.", []),
    ],
)
def test_a_scene_is_what_two_captions_share(first, second, sentences):
    views = Scripted(first, second, ["Is there"], odds=6.0)
    assert said(find_scenery(views, captions_of(views))) == sentences


def test_clothes_are_told_only_as_exactly_as_the_views_agree():
    def marks(first, second):
        return worn(find_appearance(Scripted(first, second, ["hat"]), body_shown=2))

    assert marks("A red coat.", "Red coat and boots.") == ["in the red coat", "in the hat"]
    assert marks("Red coat.", "Red shirt.")[0] == "in red"
    assert marks("Blue coat.", "Red shirt.") == ["in the hat"]


def test_clothes_in_a_caption_count_only_when_they_are_the_subjects():
    def marks(caption):
        return worn(captioned_clothes(captions_of(Scripted(caption, caption))))

    assert marks("A man in a yellow and black uniform is sitting.") == ["in black and yellow"]
    assert marks("A man is sitting next to a woman in a red dress.") == []


def test_a_space_suit_is_not_called_the_suit():
    for suit, marks in [("a suit", ["in the suit"]), ("a futuristic suit", []), ("a white space suit", ["in white"])]:
        assert worn(captioned_clothes(captions_of(Scripted(*[f"A person in {suit} is standing."] * 2)))) == marks


def test_a_black_and_white_film_gives_no_hue():
    marks = find_appearance(Scripted("Red coat.", "Red coat.", ["hat"]), body_shown=2)
    assert worn(doubting_hues(marks)) == ["in the hat"]


RED = Event(kind="appearance", verb="wear", object=Thing("shirt", ("red",), "the"))
GLASSES = Event(kind="appearance", verb="have", object=Thing("glasses"))


def test_a_mark_that_another_may_have_singles_nobody_out():
    maybe = Event(kind="appearance", verb="wear", object=RED.object, confidence=DOUBTFUL)
    assert choose_labels({"p1": [RED, GLASSES], "p2": [maybe]}, None) == {
        "p1": "the person with glasses",
        "p2": "person 2",
    }


def test_labels_differ_but_count_people_only_when_they_were_seen_together():
    appearances = {"p1": [RED, GLASSES], "p2": [RED], "p3": [RED], "p4": [RED], "p5": []}
    assert choose_labels(appearances, lambda *pair: "p4" not in pair) == {
        "p1": "the person with glasses",
        "p2": "the person in the red shirt",
        "p3": "the second person in the red shirt",
        "p4": "person 4 in the red shirt",
        "p5": "person 5",
    }

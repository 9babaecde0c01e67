from kinescribe.film.narrate.labels import choose_labels
from kinescribe.film.perceive.events import DOUBTFUL, Event, Thing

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


def test_a_creature_is_called_what_it_is_and_somebody_alone_needs_no_mark():
    rabbit = Event(kind="appearance", subject=Thing("cartoon rabbit"))
    assert choose_labels({"p1": [rabbit, RED], "p2": [GLASSES]}, None) == {
        "p1": "the cartoon rabbit",
        "p2": "the person with glasses",
    }
    assert choose_labels({"p1": [RED]}, None, is_alone=True) == {"p1": "the person"}


def test_a_uniform_singles_nobody_out_beside_another_who_is_never_mentioned():
    marks, others = {"p1": [RED, GLASSES]}, {"p2": [RED]}
    assert choose_labels(marks, lambda *_: True, others=others) == {"p1": "the person with glasses"}
    assert choose_labels(marks, lambda *_: False, others=others) == {"p1": "the person in the red shirt"}

import csv

import pysubs2
import pytest
import webvtt

import kinescribe
from kinescribe import Description, Person, Repetition, Source, Track, Word
from kinescribe.film.narrate.narrator import narrate
from kinescribe.film.perceive.events import Event, Movement, Place, Thing

THOM, CELIA, SAM, BOB, STRANGER, THOM_AGAIN = range(6)
COUCH = Place("on", Thing("couch", (), "a"))


def narrated(*events, dialogue=()):
    cast = [("Thom", "he"), ("Celia", "she"), ("Sam", "they"), ("<b>Bob</b> -->", "he"), (None, None)]
    description = Description(
        source=Source(None, None, "", "film", 200, 24),
        model="film-1",
        cues=[],
        people=[Person(f"p{number}", "", *who) for number, who in enumerate(cast, 1)],
        tracks=[Track(f"t{number}", f"p{person}", []) for number, person in enumerate([1, 2, 3, 4, 5, 1], 1)],
        dialogue=list(dialogue),
    )
    red = Event(kind="appearance", who=STRANGER, verb="wear", object=Thing("clothes", ("red",)))
    narrate(description, [red, *events], 0, 200)
    return description


def does(start, track, verb, other=None, kind="state", **more):
    return Event(kind=kind, start=start, end=start + 3, who=track, verb=verb, other=other, **more)


def texts(*events, **options):
    return [cue.text for cue in narrated(*events, **options).cues]


def test_a_name_comes_first_and_then_a_pronoun_tied_to_both_tracks():
    first, second = narrated(does(0, THOM, "sit"), does(4, THOM_AGAIN, "turn", CELIA, preposition="to")).cues
    assert (first.text, second.text) == ("Thom sits.", "He turns to Celia.")
    assert [(second.text[slice(*m.span)], m.form, m.person, m.track, m.previous_track) for m in second.mentions] == [
        ("He", "pronoun", "p1", "t6", "t1"),
        ("Celia", "name", "p2", "t2", None),
    ]


@pytest.mark.parametrize(("other", "then"), [(CELIA, "He smiles."), (BOB, "Thom smiles."), (STRANGER, "Thom smiles.")])
def test_a_pronoun_is_used_only_when_it_can_mean_one_person(other, then):
    assert texts(does(0, THOM, "face", other), does(4, THOM, "smile"))[1] == then


def test_verbs_agree_with_they_and_with_two_people():
    assert texts(does(0, SAM, "cry"), does(8, SAM, "carry", object=Thing("box", (), "a"))) == [
        "Sam cries.",
        "They carry a box.",
    ]
    assert texts(does(0, THOM, "face", CELIA), does(0, CELIA, "face", THOM)) == ["Thom and Celia face each other."]


def test_a_name_returns_after_a_pause_or_a_sentence_that_was_never_heard():
    assert texts(does(0, THOM, "sit"), does(30, THOM, "smile"))[1] == "Thom smiles."
    assert texts(does(0, THOM, "sit"), does(7, THOM, "smile"), dialogue=[(0, 6)])[1] == "Thom smiles."


def test_somebody_unnamed_keeps_one_label_and_gets_no_pronoun():
    assert texts(does(0, STRANGER, "sit"), does(4, STRANGER, "smile")) == [
        "The person in red sits.",
        "The person in red smiles.",
    ]


def test_the_same_thing_is_not_said_twice():
    assert texts(does(0, THOM, "sit", place=COUCH), does(9, THOM_AGAIN, "sit")) == ["Thom sits on a couch."]


def test_a_posture_taken_up_again_is_told_again():
    postures = [does(10 * step, STRANGER, verb) for step, verb in enumerate(["sit", "stand", "sit"])]
    assert [text.split()[-1] for text in texts(*postures)] == ["sits.", "stands.", "sits."]


def test_a_short_gap_gets_the_short_form():
    assert texts(does(1, THOM, "sit", place=COUCH), dialogue=[(0, 2), (3, 20)]) == ["Thom sits."]


def test_the_most_telling_state_is_chosen_whichever_perceiver_comes_first():
    events = [
        does(0, THOM, "sit", place=COUCH),
        does(0, THOM, "smile"),
        does(0, THOM, "read", object=Thing("book", (), "a")),
    ]
    assert texts(*events) == texts(*reversed(events))
    assert texts(*events)[:2] == ["Thom reads a book.", "He smiles."]


def test_somebody_seated_is_not_said_to_leave_unless_they_rise():
    sits, slides = does(0, THOM, "sit"), does(20, THOM, "leave", kind="change", direction="left")
    assert texts(sits, slides) == ["Thom sits."]
    assert texts(sits, moves(10, THOM, "stands up"), slides) == [
        "Thom sits.",
        "He stands up.",
        "He leaves to our left.",
    ]


def test_a_place_comes_first_and_again_only_after_another():
    def at(start, noun):
        return does(start, None, "", kind="place", place=Place("in", Thing(noun, (), "a")))

    events = [does(0, THOM, "cook"), at(0, "kitchen"), at(10, "kitchen"), at(20, "park"), at(30, "kitchen")]
    assert texts(*events) == ["In a kitchen.", "Thom cooks.", "In a park.", "In a kitchen."]


def test_talk_that_is_heard_is_told_only_of_a_newcomer():
    events = [does(0, THOM, "sit"), does(10, THOM, "talk"), does(20, CELIA, "talk")]
    assert texts(*events, dialogue=[(9, 30)]) == ["Thom sits.", "Celia talks."]
    assert texts(*events) == ["Thom sits.", "He talks.", "Celia talks."]


def test_what_is_their_own_takes_their_pronoun_if_it_is_known():
    brushing = [does(20 * at, who, "brush", object=Thing("their teeth")) for at, who in enumerate((CELIA, STRANGER))]
    assert texts(*brushing) == ["Celia brushes her teeth.", "The person in red brushes their teeth."]


def test_a_scene_or_a_title_is_shortened_from_its_fields():
    ship = does(1, None, "fly", kind="scene", subject=Thing("ship", ("old",), "a"), place=Place("over", Thing("hills")))
    title = does(1, None, "read", kind="title", text="Oslo")
    assert (texts(ship), texts(title)) == (["An old ship flies over hills."], ["Text reads: Oslo."])
    short = [(0, 2), (3.4, 20)]
    assert (texts(ship, dialogue=short), texts(title, dialogue=short)) == (["A ship flies."], ["Text: Oslo."])


def test_a_scene_that_adds_nothing_to_the_last_sentence_is_left_out():
    couch = does(4, None, "", kind="scene", subject=COUCH.thing)
    assert texts(does(0, THOM, "sit", place=COUCH), couch) == ["Thom sits on a couch."]
    assert texts(does(0, THOM, "sit"), couch) == ["Thom sits.", "A couch."]


def test_dialogue_never_drops_a_sentence():
    events = [does(0, THOM, "sit"), does(4, CELIA, "stand")]
    cues = narrated(*events, dialogue=[(0, 200)]).cues
    assert [(cue.text, cue.spoken) for cue in cues] == [(text, None) for text in texts(*events)]


def test_every_format_says_when_to_speak_or_that_there_is_no_gap(tmp_path):
    description = narrated(does(1, THOM, "sit"), does(20, BOB, "stand"), dialogue=[(0, 2), (15, 40)])
    for suffix in ("json", "vtt", "srt", "csv"):
        kinescribe.save(description, tmp_path / f"film.{suffix}")
    assert kinescribe.load(tmp_path / "film.json") == description
    assert [(cue.start, cue.raw_text) for cue in webvtt.read(tmp_path / "film.vtt")] == [
        ("00:00:02.100", "Thom sits."),
        ("00:00:20.000", "[no gap] &lt;b&gt;Bob&lt;/b&gt; --&gt; stands."),
    ]
    assert [event.start for event in pysubs2.load(tmp_path / "film.srt")] == [2100, 20000]
    rows = list(csv.DictReader((tmp_path / "film.csv").read_text().splitlines()))
    assert [(row["people"], row["spoken_start"], row["note"]) for row in rows] == [
        ("p1", "2.1", ""),
        ("p4", "", "no gap"),
    ]


def moves(start, track, predicate, is_whole_body=True):
    words = [Word(word, start + 0.2 + at / 4, start + 0.45 + at / 4) for at, word in enumerate(predicate.split())]
    movement = Movement("pick up", {"count": 2}, words, [Repetition(start, start + 1)], is_whole_body)
    return does(start, track, "", kind="movement", movement=movement)


def test_a_movement_keeps_its_facts_and_its_words_times_whoever_the_subject_is():
    first, second = narrated(moves(0, STRANGER, "squats twice"), moves(4, THOM, "squats twice")).cues
    assert (first.text, first.action, first.facts) == ("The person in red squats twice.", "pick up", {"count": 2})
    assert [word.start for word in first.words] == [0, 0.05, 0.1, 0.15, 0.2, 0.45]
    assert [(word.text, word.start) for word in second.words] == [("Thom", 4), ("squats", 4.2), ("twice.", 4.45)]


def test_a_movement_is_told_each_time_and_its_verbs_agree():
    events = [moves(start, SAM, "picks up or puts down something") for start in (0, 4)]
    assert texts(*events) == ["Sam picks up or puts down something.", "They pick up or put down something."]


def test_a_movement_silences_a_posture_that_it_belies():
    stands, sinks = does(0, THOM_AGAIN, "stand"), does(1, THOM, "leave", kind="change", direction="left")
    assert texts(stands, sinks, moves(1, THOM, "squats"), does(9, THOM, "sit")) == ["Thom squats.", "He sits."]
    assert texts(does(0, THOM, "sit"), moves(1, THOM, "waves", False)) == ["Thom sits.", "He waves."]

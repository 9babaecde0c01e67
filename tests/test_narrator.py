import csv

import pysubs2
import pytest
import webvtt

import kinescribe
from kinescribe import Description, Person, Source, Track
from kinescribe.film.words.claims import Claim
from kinescribe.film.words.moments import Moment
from kinescribe.film.words.narrator import Narrator

THOM, CELIA, SAM, BOB, STRANGER, THOM_AGAIN = range(6)


def narrated(*moments, dialogue=(), refers_back=lambda *_: True):
    cast = [("Thom", "he"), ("Celia", "she"), ("Sam", "they"), ("<b>Bob</b> -->", "he"), (None, None)]
    description = Description(
        source=Source(None, None, "", "film", 200, 24),
        model="film-1",
        cues=[],
        people=[Person(f"p{number}", "the person in red", *who) for number, who in enumerate(cast, 1)],
        tracks=[Track(f"t{number}", f"p{person}", []) for number, person in enumerate([1, 2, 3, 4, 5, 1], 1)],
        dialogue=list(dialogue),
    )
    description.cues = Narrator(description, refers_back).narrate(moments)
    return description


def does(start, track, text, other=None, gist=""):
    return Moment(start, start + 3, "state", [Claim(text, gist=gist)], track, other)


def texts(*moments, **options):
    return [cue.text for cue in narrated(*moments, **options).cues]


def test_a_name_comes_first_and_then_a_pronoun_tied_to_both_tracks():
    first, second = narrated(does(0, THOM, "sit"), does(4, THOM_AGAIN, "turn to {other}", CELIA)).cues
    assert (first.text, second.text) == ("Thom sits.", "He turns to Celia.")
    assert [(second.text[slice(*m.span)], m.form, m.person, m.track, m.previous_track) for m in second.mentions] == [
        ("He", "pronoun", "p1", "t6", "t1"),
        ("Celia", "name", "p2", "t2", None),
    ]


def test_a_pronoun_needs_the_joint_model_to_tie_the_two_tracks():
    moments = does(0, THOM, "sit"), does(4, THOM_AGAIN, "smile"), does(8, THOM_AGAIN, "wave")
    said = texts(*moments, refers_back=lambda track, start, end, before: track in before)
    assert said == ["Thom sits.", "Thom smiles.", "He waves."]


@pytest.mark.parametrize(("other", "then"), [(CELIA, "He smiles."), (BOB, "Thom smiles."), (STRANGER, "Thom smiles.")])
def test_a_pronoun_is_used_only_when_it_can_mean_one_person(other, then):
    assert texts(does(0, THOM, "face {other}", other), does(4, THOM, "smile"))[1] == then


def test_verbs_agree_with_they_and_with_two_people():
    assert texts(does(0, SAM, "cry"), does(4, SAM, "be in view"), does(8, SAM, "carry a box")) == [
        "Sam cries.",
        "They carry a box.",
    ]
    assert texts(does(0, THOM, "face {other}", CELIA), does(0, CELIA, "face {other}", THOM)) == [
        "Thom and Celia face each other."
    ]


def test_a_name_returns_after_a_pause_or_a_sentence_that_was_never_heard():
    assert texts(does(0, THOM, "sit"), does(30, THOM, "smile"))[1] == "Thom smiles."
    assert texts(does(0, THOM, "sit"), does(7, THOM, "smile"), dialogue=[(0, 6)])[1] == "Thom smiles."


def test_somebody_unnamed_keeps_one_label_and_gets_no_pronoun():
    assert texts(does(0, STRANGER, "sit"), does(4, STRANGER, "smile")) == [
        "The person in red sits.",
        "The person in red smiles.",
    ]


def test_the_same_thing_is_not_said_twice():
    assert texts(does(0, THOM, "sit on a couch", gist="sit"), does(9, THOM_AGAIN, "sit", gist="sit")) == [
        "Thom sits on a couch."
    ]


def test_a_posture_taken_up_again_is_told_again():
    postures = [does(10 * step, STRANGER, verb, gist=verb) for step, verb in enumerate(["sit", "stand", "sit"])]
    assert [text.split()[-1] for text in texts(*postures)] == ["sits.", "stands.", "sits."]


def test_a_short_gap_gets_the_short_form():
    assert texts(does(1, THOM, "sit on a couch", gist="sit"), dialogue=[(0, 2), (3, 20)]) == ["Thom sits."]


def test_dialogue_never_drops_a_sentence():
    moments = [does(0, THOM, "sit"), does(4, CELIA, "stand")]
    cues = narrated(*moments, dialogue=[(0, 200)]).cues
    assert [(cue.text, cue.spoken) for cue in cues] == [(text, None) for text in texts(*moments)]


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

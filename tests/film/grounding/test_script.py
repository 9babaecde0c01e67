import pytest
from downloads import pretrained
from scripted import script_of

from kinescribe import InputError
from kinescribe.film.grounding.script.corpus import tokens_of
from kinescribe.film.grounding.script.parse import parse_script, read_script_lines
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.film.media.subtitles import Line
from kinescribe.models.pins import NAMES


def meant(script, index=-1):
    sentence = script.sentences[index]
    return [
        (sentence.text[slice(*one.span)], None if one.role is None else script.roles[one.role].name)
        for one in sentence.references
    ]


def tokens(script):
    return [" ".join(token.text for token in tokens_of(script, index)) for index in range(len(script.sentences))]


def test_a_coref_is_anybody_in_the_sentence_before_even_by_name():
    script = script_of("Thom waves.", "He nods at Celia.", "Celia taps her foot.", "Sam joins her.", "Thom leaves.")
    assert tokens(script) == [
        "MaleName waves .",
        "MaleCoref nods at FemaleName .",
        "FemaleCoref taps her foot .",
        "NeutralName joins FemaleCoref .",
        "MaleName leaves .",
    ]


def test_a_pronoun_comes_from_the_text_or_the_cast_and_never_from_a_first_name():
    script = script_of("Mary sits.", "Thom scratches her head.", "Sam waves.", "They smile.", Sam="they")
    assert [role.pronoun for role in script.roles if role.name == "Sam"] == ["they"]
    assert meant(script) == [("They", "Sam")]
    assert [role.pronoun for role in script_of("Mary sits.", "Thom stands.").roles] == [None, None]
    assert script_of("Mary sits.", "He smiles.").roles[0].pronoun == "he"


@pytest.mark.parametrize(
    ("texts", "wanted"),
    [
        (["Celia sits.", "She smiles.", "Thom and Celia stand.", "He waves."], [("He", "Thom")]),
        (["Thom rubs his eyes.", "Sam hits him."], [("Sam", "Sam"), ("him", "Thom")]),
        (["Thom rubs his eyes.", "Without his glasses, Sam trips."], [("his", "Sam"), ("Sam", "Sam")]),
        (["Thom stands, and Celia clutches her belly."], [("Thom", "Thom"), ("Celia", "Celia"), ("her", "Celia")]),
        (["Thom rubs his eyes.", "A man enters.", "He sits."], [("He", None)]),
        (["Thom rubs his eyes.", "Sam rubs his.", "Thom and Sam stand.", "He waves."], [("He", None)]),
        (["A door opens.", "She enters."], [("She", None)]),
        (["Thom and Celia stand.", "They wave."], []),
    ],
)
def test_a_pronoun_is_linked_only_where_the_text_settles_it(texts, wanted):
    assert meant(script_of(*texts)) == wanted


def test_aliases_merge_but_a_family_does_not():
    script = script_of("Mary Jane meets Chandler Bing.", "MJ, MARY, Chandler, Mrs. Bing and Mary\u2019s dog wait.")
    assert [name for _, name in meant(script)] == ["Mary Jane", "Mary Jane", "Chandler Bing", "Mrs. Bing", "Mary Jane"]
    assert meant(script_of("Mary Green meets Mary Bing.", "Mary sits.")) == [("Mary", None)]
    assert meant(script_of("Rachel hugs Dr. Green.", Rachel_Green=None)) == [
        ("Rachel", "Rachel Green"),
        ("Dr. Green", "Dr. Green"),
    ]


def test_a_cast_adds_names_and_places_are_not_people():
    script = script_of(
        "Zork waits in Central Park by the Lincoln Memorial.", Captain_Zork=None, Central_Park_Guard=None
    )
    assert meant(script) == [("Zork", "Captain Zork")]


def test_the_recogniser_finds_names_that_are_also_words():
    pretrained(NAMES)
    texts = ["Smoke drifts over Amsterdam.", "Later, Picard turns to Data.", "Data nods.", "The Enterprise stops."]
    script = parse_script([Line(0, 1, text) for text in [*texts, "THOM hugs Zoë O'Brien."]], [], Recogniser(None))
    assert {role.name for role in script.roles} == {"Picard", "Data", "Thom", "Zoë O'Brien"}


def test_a_script_reads_the_same_however_it_was_saved(tmp_path):
    vtt = (
        "\ufeffWEBVTT - a title\r\n\r\nNOTE by Sam\r\n\r\nlater\r\n00:03.000 --> 00:04.000 line:0\r\nHe sits.\r\n\r\n"
        "NOTE check Celia\r\n\r\nfirst\r\n00:01.000 --> 00:02.000\r\n<v Describer><i>Thom</i> &amp; Celia\r\nwave.\r\n"
    )
    srt = "1\n00:00:01,000 --> 00:00:02,000\nThom & Celia wave.\n\n2\n00:00:03,000 --> 00:00:04,000\nHe  sits.\n"
    for name, text in (("a.vtt", vtt), ("a.srt", srt)):
        (tmp_path / name).write_bytes(text.encode())
        assert read_script_lines(tmp_path / name) == [(1, 2, "Thom & Celia wave."), (3, 4, "He sits.")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"WEBVTT\n", "no timed sentences"),
        (b"Thom waves.\n", "can't be read"),
        (b"WEBVTT\n\n00:03.000 --> 00:02.000\nThom waves.\n", "at 3.0 s that ends before it starts"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\nTHOM WAVES.\n", "one letter case"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\n" + b"Thom waves. " * 99, "over 1,000 characters"),
    ],
)
def test_an_unusable_script_is_refused(tmp_path, content, cause):
    (tmp_path / "script.vtt").write_bytes(content)
    with pytest.raises(InputError, match=f"script.vtt: .*{cause}"):
        read_script_lines(tmp_path / "script.vtt")


@pytest.mark.parametrize("text", ["Thom walks towards us, Celia behind him.", "Thom pulls Celia towards him."])
def test_nobody_is_behind_themself(text):
    script = script_of(text)
    assert meant(script)[-1] == ("him", "Thom") and [role.pronoun for role in script.roles] == ["he", None]


def test_a_role_serves_as_a_name():
    script = script_of(
        "An old woman enters.",
        "The captain salutes the woman.",
        "The captain waves to her and a waiter.",
        "The pianist's hands rest.",
    )
    assert [meant(script, index) for index in range(4)] == [
        [("An old woman", "the old woman")],
        [("The captain", "the captain"), ("the woman", "the old woman")],
        [("The captain", "the captain"), ("her", "the old woman")],
        [("The pianist", "the pianist")],
    ]


def test_a_role_that_is_somebodys_title_or_apposition_is_that_person():
    assert meant(script_of("Captain Thom sits.", "The captain nods.")) == [("The captain", "Captain Thom")]
    assert meant(script_of("The old man, Thom, sits.")) == [("Thom", "Thom")]
    assert meant(script_of("The young man sits.", "The old man nods.")) == [("The old man", "the old man")]

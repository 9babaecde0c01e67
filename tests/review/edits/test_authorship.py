"""What somebody typed or ticked is theirs."""

import re

import pytest
from drafts import after, drafted, mentioned, performed, texts, tie
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import UNSET

from kinescribe import InputError
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.review.edits.kinds import AddCue, ChangeCue, DeleteCue, MergePeople, MoveTracks, NamePerson
from kinescribe.review.edits.tidying import tidied

THOM, CELIA, PROOG = ("Thom", "he"), ("Celia", "she"), ("Proog", "he")
KNEELING = "[p1 The first person] stands.", "[p2 The second person] kneels down."


def ticked(*lines, **known):
    return after(drafted(*lines, **known), *(ChangeCue(f"c{number + 1}") for number in range(len(lines))))


def ties(cue):
    return [(words, person) for words, person, _ in mentioned(cue)]


def test_a_pronoun_goes_with_a_retyped_subject():
    edits = ChangeCue("c1", "Thom turns his head."), ChangeCue("c1", "Proog turns his head.")
    retyped = after(drafted("Rain falls.", p1=THOM, p2=PROOG), *edits)
    assert ties(retyped.cues[0]) == [("Proog", "p2"), ("his", "p2")]
    assert after(retyped, NamePerson("p1", "Thom", "she")).cues == retyped.cues
    assert texts(after(retyped, NamePerson("p2", "Ada", "they"))) == ["Ada turns their head."]


@pytest.mark.parametrize("name", ["Worf", "Worf Rozhenko"])
def test_a_name_typed_early_is_tied_when_somebody_gets_it(name):
    typed = after(drafted("[p1 Thom] stands.", "Rain falls.", p1=THOM), ChangeCue("c2", "Worf checks his console."))
    assert not typed.cues[1].mentions
    named = after(typed, NamePerson("p2", name), NamePerson("p2", name, "he"))
    assert ties(named.cues[1]) == [("Worf", "p2"), ("his", "p2")] and named.cues[1].mentions[0].track == "t5"
    for description in (typed, named):
        (cue,) = after(description, DeleteCue("c1")).cues
        assert (cue.text, cue.doubt) == ("Worf checks his console.", UNSET)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (DeleteCue("c1"), "“He” no longer follows a sentence about Thom."),
        (AddCue("Celia runs.", 3, 4), "“He” no longer follows a sentence about Thom."),
        (ChangeCue("c1", "Thom joins Proog."), "“He” could now be taken for somebody other than Thom."),
        (NamePerson("p1", "Thom", "she"), "“He” means Thom, whose pronoun is now “she”."),
        (MergePeople("p1", "p2"), "“He” means Celia, whose pronoun is now “she”."),
        (MoveTracks(["t4"], "p2"), "The head that “He” meant is now Celia's."),
    ],
)
@pytest.mark.parametrize("is_script", [False, True])
def test_a_sentence_made_doubtful_is_flagged_and_left_as_it_is(edit, reason, is_script):
    before = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=THOM, p2=CELIA, p3=PROOG)
    if is_script:
        before.source.notes = ["2 of 2 mentions linked"]
    flagged = after(tidied(before) if is_script else after(before, ChangeCue("c2")), edit)
    assert (flagged.cues[-1].text, flagged.cues[-1].doubt) == ("He waves.", reason)
    for look in (ChangeCue("c2"), ChangeCue("c2", "Thom waves.")):
        assert after(flagged, look).cues[-1].doubt is UNSET


def test_a_pronoun_that_is_tied_to_nobody_is_flagged_when_the_sentence_before_goes():
    before = after(drafted("[p1 The person in red] stands.", "Rain falls."), ChangeCue("c2", "He nods."))
    assert after(before, NamePerson("p1", "Thom")).cues[1].doubt is UNSET
    assert after(before, DeleteCue("c1")).cues[0].doubt == "“He” now follows another sentence."


def test_no_verb_of_a_checked_sentence_changes():
    (cue,) = after(
        ticked("[p1 Thom] stops, and [p1 he] lifts [p1 his] hand.", p1=THOM), NamePerson("p1", "Sam", "they")
    ).cues
    assert cue.text == "Sam stops, and he lifts his hand." and "now “they”" in cue.doubt


def test_a_checked_sentence_that_is_pushed_along_is_flagged():
    pushed = after(ticked("Rain falls.", "Snow falls.", duration=12), ChangeCue("c1", spoken_from=4.9))
    assert [cue.doubt for cue in pushed.cues] == [UNSET, "Another change moved when it is spoken."]


@pytest.mark.parametrize(
    ("typed", "name", "wanted"),
    [
        ("Tasha", "Tasha Smith", "Tasha"),
        ("Tasha", "Natasha Yar", "Natasha"),
        ("Tasha", "Lt. Natasha Mary Yar", "Natasha"),
        ("Tasha", "Worf", "Worf"),
        ("Tasha", None, "The person in red"),
        ("Lieutenant Yar", "Tasha Smith", "Lieutenant Smith"),
        ("Tasha Yar", "Tasha Smith", "Tasha Smith"),
        ("TASHA YAR", "Tasha Smith", "TASHA SMITH"),
        ("The person in red", "Tasha Smith", "The person in red"),
    ],
)
def test_a_name_stays_as_short_as_it_was_typed(typed, name, wanted):
    before = after(drafted("Rain falls.", p1=("Tasha Yar", "she")), ChangeCue("c1", f"{typed} lifts her hand."))
    (cue,) = after(before, NamePerson("p1", name, "she")).cues
    assert (cue.text, cue.doubt, [one.person for one in cue.mentions]) == (
        f"{wanted} lifts her hand.",
        UNSET,
        ["p1"] * 2,
    )


@pytest.mark.parametrize(
    ("old", "typed", "new", "wanted"),
    [
        ("Geordi La Forge", "La Forge", "Geordi Smith", "Smith"),
        ("Geordi La Forge", "La Forge", "Sidney La Forge", "La Forge"),
        ("Geordi Smith", "Smith", "Geordi La Forge", "La Forge"),
        ("Ludwig van Beethoven", "Beethoven", "Karl van Beethoven", "Beethoven"),
        ("Mary Jane Watson", "Mary Watson", "Gwen", "Gwen"),
        ("Tasha", "Tasha", "Tasha Yar", "Tasha"),
        ("Tasha", "Tasha Yar", "Tasha Yar", "Tasha Yar"),
        ("Tasha", "Tasha Yar", "Natasha Yar", "Natasha Yar"),
        ("Picard", "Captain Picard", "Captain Kirk", "Captain Kirk"),
        ("picard", "picard", "Picard", "Picard"),
    ],
)
def test_several_words_of_a_name_are_one_mention_and_none_is_said_twice(old, typed, new, wanted):
    edits = ChangeCue("c1", f"Rain wets {typed}'s hat."), NamePerson("p1", new)
    (cue,) = after(drafted("Rain falls.", p1=(old,)), *edits).cues
    assert (cue.text, cue.doubt, [one.person for one in cue.mentions]) == (f"Rain wets {wanted}'s hat.", UNSET, ["p1"])


@pytest.mark.parametrize(
    ("typed", "pronouns", "wanted", "doubt"),
    [
        ("Sam turns and tilts her head.", "she they", "Sam turns and tilts their head.", None),
        ("Sam stands and Thom watches her leave.", "she they", None, "“her” means Sam"),
        ("Sam stops the ensign and takes his gun.", "he she", None, "“his” may mean Sam"),
        ("Sam stops Thom and lifts his hand.", "he she", None, "“his” may mean Sam"),
        ("Sam crosses the room to her seat.", "she he", "Sam crosses the room to his seat.", "“her” became “his”"),
    ],
)
def test_a_pronoun_is_never_changed_or_left_behind_on_a_guess_without_a_flag(typed, pronouns, wanted, doubt):
    old, new = pronouns.split()
    edits = ChangeCue("c1", typed), NamePerson("p2", "Sam", new)
    (cue,) = after(drafted("Rain falls.", p1=THOM, p2=("Sam", old)), *edits).cues
    assert cue.text == (wanted or typed) and (cue.doubt.startswith(doubt) if doubt else not cue.doubt)


@pytest.mark.parametrize(("subject", "meant"), [("Worf", None), ("Celia", "p3"), ("Hanks", "p1")])
def test_a_pronoun_tied_by_hand_lets_go_when_another_name_is_typed_over_its_own(subject, meant):
    text = "Thom turns to Proog and tilts his head."
    edits = ChangeCue("c1", text, ties=(tie(text, "his", "p1"),)), ChangeCue("c1", text.replace("Thom", subject))
    (cue,) = after(drafted("Rain falls.", p1=("Thom Hanks", "he"), p2=CELIA, p3=PROOG), *edits).cues
    assert dict(ties(cue)).get("his") == meant


def test_a_name_that_a_rename_can_t_follow_is_flagged():
    before = ticked("[p1 MJ] waves.", "Mary's dog barks.", p1=("Mary Jane",))
    cues = after(before, NamePerson("p1", "Gwen")).cues
    assert [cue.doubt for cue in cues] == ["“MJ” is now called Gwen.", "It still says “Mary”, who is now Gwen."]


@pytest.mark.parametrize(
    ("typed", "is_tied"),
    [
        ("Rose petals fall.", False),
        ("Rose bushes line the path.", False),
        ("Rose water drips.", False),
        ("Rain wets the Rose Garden.", False),
        ("Rose stands.", True),
        ("Rose sips tea.", True),
        ("Rose helps push the cart.", True),
        ("Rose peers down the hall.", True),
        ("Rose hands Thom the cup.", True),
        ("Rose slams open the door.", True),
        ("Rose never smiles.", True),
        ("Rose picked flowers.", True),
        ("Rose and Thom dance.", True),
        ("Rose's petals fall.", True),
    ],
)
def test_a_name_that_is_an_ordinary_word_is_tied_only_where_it_acts(typed, is_tied):
    (cue,) = after(drafted("[p1 Rose] waves.", p1=("Rose",)), ChangeCue("c1", typed)).cues
    assert (("Rose", "p1") in ties(cue)) == is_tied


def test_any_words_can_be_tied_by_hand_and_stay_tied():
    text = "Thom turns to the old man and tilts his head."
    by_hand = (tie(text, "his", "p1"), tie(text, "the old man", "p2"))
    tied = after(drafted("Rain falls.", "Rain falls.", p1=THOM, p2=PROOG), ChangeCue("c2", text, ties=by_hand))
    edits = ChangeCue("c2", f"😀 Slowly, {text[:-1]} to one side."), NamePerson("p2", "Emo", "he"), DeleteCue("c1")
    (cue,) = after(tidied(tied), *edits, NamePerson("p1", "Ada", "she")).cues
    assert cue.text == "😀 Slowly, Ada turns to the old man and tilts her head to one side."
    assert ties(cue) == [("Ada", "p1"), ("the old man", "p2"), ("her", "p1")] and cue.mentions[1].track == "t5"


def test_a_tie_holds_through_typing_that_comes_before_it_is_saved():
    edit = ChangeCue("c1", "Now  the captain lifts his hand.", ties=(tie("The captain sits", "The captain", "p1"),))
    assert ties(after(drafted("Rain falls.", p1=THOM), edit).cues[0]) == [("the captain", "p1"), ("his", "p1")]


def test_an_untied_word_stays_untied():
    text = "Thom takes his hand."
    edits = ChangeCue("c1", text, ties=(tie(text, "his", None),)), ChangeCue("c1", "Thom shakes his hand.")
    (cue,) = after(drafted("Rain falls.", p1=THOM), *edits, NamePerson("p1", "Ada", "she")).cues
    assert (cue.text, ties(cue)) == ("Ada shakes his hand.", [("Ada", "p1"), ("his", None)])


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("He drops to his knee.", [("He", "p2"), ("his", "p2")]),
        ("Drops to one knee.", [("", "p2")]),
        ("Facing the first person, he kneels.", [("", "p2"), ("the first person", "p1")]),
        ("They both kneel.", [("", "p2")]),
        ("The first person kneels.", [("The first person", "p1")]),
    ],
)
def test_a_reworded_motion_cue_keeps_its_performer_unless_it_names_another(typed, wanted):
    reworded = after(performed(*KNEELING), ChangeCue("c2", typed))
    assert ties(reworded.cues[1]) == ties(tidied(reworded).cues[1]) == wanted
    later = after(reworded, ChangeCue("c2", f"{typed} Slowly."), NamePerson("p2", "Ada"), DeleteCue("c1"))
    assert later.cues[0].mentions[0].person == wanted[0][1]


def test_one_of_several_performers_must_be_named_or_chosen():
    before = performed(*KNEELING)
    with pytest.raises(InputError, match="whose it is"):
        after(before, NamePerson("p2", "Thom", "he"), AddCue("He nods.", 9, 10))
    assert ties(after(before, AddCue("He nods.", 9, 10, performer="p1")).cues[2]) == [("He", "p1")]
    assert ties(after(before, AddCue("The second person nods.", 9, 10)).cues[2]) == [("The second person", "p2")]
    before.cues[1].facts = {"count": 2}
    other = after(before, ChangeCue("c2", performer="p1")).cues[1]
    assert (other.text, other.mentions[0].person, other.facts) == ("The first person kneels down.", "p1", {})


PEOPLE, CUES = st.sampled_from(["p1", "p2", "p3"]), st.sampled_from(["c1", "c2", "c3", "c4", "c5"])
NAMES = st.sampled_from([None, "Thom", "Celia", "Worf", "Tasha Yar", "Tasha Smith"])
SUBJECTS = st.sampled_from(["Thom", "Worf", "Tasha", "He", "She", "The person in blue", "The android"])
RESTS = st.sampled_from(["turns his head.", "takes her hand and nods.", "looks at Celia.", "follows them.", "waves."])
TEXTS = st.builds("{} {}".format, SUBJECTS, RESTS)
EDITS = st.one_of(
    st.builds(NamePerson, PEOPLE, NAMES, st.sampled_from([None, "he", "she", "they"])),
    st.builds(MergePeople, PEOPLE, PEOPLE),
    st.builds(MoveTracks, st.lists(st.integers(1, 12).map("t{}".format), min_size=1, max_size=2), st.none() | PEOPLE),
    st.builds(ChangeCue, CUES, st.none() | TEXTS, st.none() | st.integers(0, 17)),
    st.builds(
        lambda cue, text, who: ChangeCue(cue, text, ties=(tie(text, text.split()[-2], who),)), CUES, TEXTS, PEOPLE
    ),
    st.builds(AddCue, TEXTS, st.integers(0, 17), st.just(18), performer=PEOPLE),
    st.builds(DeleteCue, CUES),
)


@settings(max_examples=150)
@given(st.sampled_from([drafted, performed]), st.lists(EDITS, min_size=6, max_size=14))
def test_a_checked_sentence_changes_only_by_its_own_edit_or_a_rename_of_somebody_whom_it_names(make, edits):
    lines = "[p1 Thom] turns to [p2 Celia].", "[p2 She] takes [p1 his] hand.", "[p1 Thom] sits.", "[p1 He] waves."
    description = after(make(*lines, p1=THOM, p2=CELIA), ChangeCue("c1"), ChangeCue("c2"), ChangeCue("c4"))
    for edit in edits:
        before = description
        try:
            description = after(before, edit)
        except InputError:
            continue
        now = {cue.id: cue for cue in description.cues}
        kept = {(one.id, one.name, one.pronoun) for one in description.people}
        renamed = {one.id for one in before.people if (one.id, one.name, one.pronoun) not in kept}
        for cue in before.cues:
            if not cue.edited or cue.id == getattr(edit, "cue", None):
                continue
            named = {one.person for one in cue.mentions if one.by_hand or (one.form != "pronoun" and one.span[1])}
            free = named & renamed if isinstance(edit, NamePerson | MergePeople) else set()
            pattern, done = "", 0
            for one in (one for one in cue.mentions if one.person in free and one.span[1]):
                words = f"(?i:{'|'.join(PRONOUN_OF)})" if one.form == "pronoun" else r"[\w ]+"
                pattern, done = pattern + re.escape(cue.text[done : one.span[0]]) + words, one.span[1]
            assert re.fullmatch(pattern + re.escape(cue.text[done:]), now[cue.id].text)
            assert sum(one.by_hand is True for one in cue.mentions) == sum(
                one.by_hand is True for one in now[cue.id].mentions
            )
        assert make is drafted or all(cue.mentions[0].person for cue in description.cues)

"""What each correction does to a description."""

import copy

import pytest
from drafts import after, drafted, mentioned, texts, tie
from hypothesis import given
from hypothesis import strategies as st
from msgspec import UNSET

import kinescribe
from kinescribe import InputError
from kinescribe.english.inflection import third_person
from kinescribe.motion.actions import ACTIONS
from kinescribe.review.edits.applying import applied
from kinescribe.review.edits.kinds import AddCue, ChangeCue, DeleteCue, MergePeople, MoveTracks, NamePerson
from kinescribe.review.edits.tidying import tidied

RED, BLUE = "[p1 The person in red]", "[p2 The person in blue]"
THOM, CELIA = ("Thom", "he"), ("Celia", "she")


def test_a_name_reaches_every_sentence_and_brings_its_pronoun():
    before = drafted(f"{RED} stands.", f"{RED} turns and waves.", f"{BLUE} turns to [p1 the person in red].")
    named = after(before, NamePerson("p1", *THOM))
    assert texts(named) == ["Thom stands.", "He turns and waves.", "The person in blue turns to Thom."]
    assert [mentioned(cue)[-1] for cue in named.cues] == [
        ("Thom", "p1", "name"),
        ("He", "p1", "pronoun"),
        ("Thom", "p1", "name"),
    ]
    assert [word.text for word in named.cues[1].words] == ["He", "turns", "and", "waves"]
    assert texts(after(named, NamePerson("p2", *CELIA)))[2] == "Celia turns to him."


@pytest.mark.parametrize(
    ("singular", "plural"),
    [
        ("turns and waves", "turn and wave"),
        ("is seated", "are seated"),
        ("has a cup", "have a cup"),
        ("slowly crouches, then lies down", "slowly crouch, then lie down"),
        ("holds a box and watches the door", "hold a box and watch the door"),
        ("goes out", "go out"),
        ("flies off", "fly off"),
        ("picks up or puts down something", "pick up or put down something"),
    ],
)
def test_verbs_follow_a_change_to_they_and_back(singular, plural):
    before = drafted("[p1 Thom] stands.", f"[p1 He] {singular}.", p1=THOM)
    they = after(before, NamePerson("p1", "Sam", "they"))
    assert texts(they)[1] == f"They {plural}."
    assert texts(after(they, NamePerson("p1", *THOM))) == texts(before)


@pytest.mark.parametrize(
    "rest",
    [" carries bags and boxes.", " sits, head down.", " re-enters."],
)
def test_a_word_that_may_or_may_not_be_a_verb_keeps_the_name(rest):
    before = drafted("[p1 Thom] stands.", f"[p1 He]{rest}", p1=THOM)
    they = after(before, NamePerson("p1", "Sam", "they"))
    assert (texts(they)[1], texts(after(they, NamePerson("p1", *THOM)))[1]) == (f"Sam{rest}", f"He{rest}")


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("The cup is [p1 his].", "The cup is hers."),
        ("[p2 Celia] and [p1 Thom] wave.", "Celia and Ada wave."),
        ("[p2 Celia] hugs [p1 Thom]. [p1 He] smiles.", "Celia hugs Ada. Ada smiles."),
    ],
)
def test_a_pronoun_is_used_only_where_it_reads_right(line, wanted):
    before = drafted("[p1 Thom] stands.", line, p1=THOM if "[p1 h" in line.lower() else ("Thom",), p2=CELIA)
    assert texts(after(before, NamePerson("p1", "Ada", "she")))[1] == wanted


def test_somebody_new_needs_no_pronoun_to_lift_their_hand():
    moved = after(drafted("[p1 Thom] lifts [p1 his] hand.", p1=THOM), MoveTracks(["t1"]))
    assert texts(moved) == ["Person 4 lifts their hand."]
    assert texts(after(moved, NamePerson("p4", *CELIA))) == ["Celia lifts her hand."]


@pytest.mark.parametrize(
    ("typed", "tied"),
    [
        ("He lifts his hand.", ["He", "his"]),
        ("The person in blue turns to him.", ["The person in blue", "him"]),
        ("The person in blue lifts his hand.", ["The person in blue"]),
        ("A man enters. He waves.", []),
        ("Will looks at him.", ["Will"]),
        ("Will it rain?", []),
        ("Will power drives the car.", []),
        ("Worf checks his console.", []),
        ("The android tilts his head.", []),
        ("Slowly, he turns.", ["he"]),
        ("Text reads: WILL.", []),
        ("The person in blue and white waves.", []),
    ],
)
def test_typed_words_are_tied_only_to_somebody_they_must_mean(typed, tied):
    before = drafted("[p1 Will] stands.", "Rain falls.", p1=("Will", "he"))
    assert [words for words, *_ in mentioned(after(before, ChangeCue("c2", typed)).cues[1])] == tied


def test_a_pronoun_that_two_could_own_becomes_a_name():
    before = drafted("[p1 Thom] turns to [p2 Celia].", "[p2 She] takes [p1 his] hand.", p1=THOM, p2=CELIA)
    assert texts(after(before, NamePerson("p1", "Ada", "she")))[1] == "Celia takes Ada's hand."


@pytest.mark.parametrize(
    ("line", "wanted"), [("looks at [p2 her]", "looks at him"), ("takes [p2 her] hand", "takes his hand")]
)
def test_her_is_told_from_her(line, wanted):
    before = drafted("[p2 Celia] stands.", f"[p1 Ada] {line}.", p1=("Ada", "they"), p2=CELIA)
    assert texts(after(before, NamePerson("p2", "Carl", "he")))[1] == f"Ada {wanted}."


def test_taking_a_name_away_brings_back_the_label():
    before = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=THOM)
    assert texts(after(before, NamePerson("p1"))) == ["The person in red stands.", "The person in red waves."]


def test_a_pronoun_never_leans_on_a_deleted_sentence():
    before = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=THOM)
    (cue,) = after(before, DeleteCue("c1")).cues
    assert cue.text == "Thom waves." and cue.mentions[0].previous_track is None


def test_a_pronoun_never_leans_on_a_sentence_about_somebody_else():
    before = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=THOM, p2=("Barley", "he"))
    assert texts(after(before, AddCue("Barley runs.", 3, 4))) == ["Thom stands.", "Barley runs.", "Thom waves."]


def test_merging_joins_tracks_and_sentences():
    before = drafted("[p1 Thom] stands.", f"{BLUE} waves.", p1=THOM)
    for edit in (MergePeople("p2", "p1"), NamePerson("p2", "thom")):
        merged = after(before, edit)
        assert texts(merged) == ["Thom stands.", "He waves."]
        assert {track.person for track in merged.tracks} == {person.id for person in merged.people} == {"p1", "p3"}
        assert merged.cues[1].mentions[0].previous_track == "t1"


def test_two_who_share_a_sentence_are_not_merged():
    with pytest.raises(InputError, match="two people"):
        after(drafted(f"{RED} turns to [p2 the person in blue]."), MergePeople("p2", "p1"))


def test_moving_a_track_changes_only_its_sentences():
    before = drafted("[p1 Thom] stands.", "[p1 He] waves.", "[p1 He] sits.", p1=THOM, p2=CELIA)
    assert texts(after(before, MoveTracks(["t4"], "p2"))) == ["Thom stands.", "Celia waves.", "Thom sits."]
    split = after(before, MoveTracks(["t4", "t7"]))
    assert texts(split) == ["Thom stands.", "Person 4 waves.", "Person 4 sits."] and split.people[-1].id == "p4"


def test_a_typed_sentence_is_tied_to_heads_and_follows_later_names():
    before = drafted("[p1 Thom] stands.", f"{BLUE} waves.", p1=THOM)
    typed = after(before, ChangeCue("c2", "The person in blue takes Thom's hand."))
    assert [one.track for one in typed.cues[1].mentions] == ["t5", "t4"] and typed.cues[1].edited is True
    assert texts(after(typed, NamePerson("p2", *CELIA), NamePerson("p1", "Tom", "he")))[1] == "Celia takes Tom's hand."


def test_a_mention_can_be_pointed_at_somebody_else():
    before = drafted("[p1 Thom] stands.", p1=THOM, p2=CELIA)
    (cue,) = after(before, ChangeCue("c1", ties=(tie("Thom stands.", "Thom", "p2"),))).cues
    assert cue.text == "Celia stands." and cue.mentions[0].track == "t2"


def test_a_choice_of_person_holds_when_the_words_change_too_and_takes_its_pronouns_along():
    before = drafted("[p1 Thom] lifts [p1 his] hand.", p1=THOM, p2=CELIA)
    edit = ChangeCue("c1", "Slowly, Thom lowers his hand.", ties=(tie("Thom lifts his hand.", "Thom", "p2"),))
    assert texts(after(before, edit)) == ["Slowly, Celia lowers her hand."]


def test_a_word_that_means_nobody_follows_no_name():
    text = "Rose is the colour."
    edits = AddCue(text, 1, 2), ChangeCue("c2", ties=(tie(text, "Rose", None),)), ChangeCue("c2", "Rose is the shade.")
    named = after(drafted("[p1 Rose] stands.", p1=("Rose",)), *edits, NamePerson("p1", "Ada"))
    assert texts(named) == ["Ada stands.", "Rose is the shade."]


def test_a_drafted_pronoun_that_is_no_mention_follows_its_subject():
    before = drafted(f"{RED} lifts their hand.")
    assert texts(after(before, NamePerson("p1", *THOM))) == ["Thom lifts his hand."]


def test_a_draft_whose_verbs_are_in_doubt_is_flagged():
    before = drafted("[p1 Sam] stands.", "[p1 They] stop and peer inside.", p1=("Sam", "they"))
    (cue,) = after(before, DeleteCue("c1")).cues
    assert (cue.text, cue.doubt) == ("Sam stops and peer inside.", "Its verbs may not agree with “Sam”.")


def test_a_script_keeps_its_author_s_time_for_a_sentence_that_gets_no_longer():
    before = drafted("[p1 Thom] stands.", dialogue=[(0.0, 5.0)], p1=THOM)
    assert after(before, NamePerson("p1", "Finn")).cues[0].spoken == before.cues[0].spoken


def test_a_sentence_that_outgrows_its_gap_loses_it_and_regains_it():
    before = drafted("[p1 Thom] stands.", dialogue=[(2.0, 20.0)], duration=20, p1=THOM)
    long = after(before, ChangeCue("c1", "Thom stands very still at the far end of the old stone bridge."))
    assert long.cues[0].spoken is None
    assert after(long, ChangeCue("c1", "Thom waits.")).cues[0].spoken[1] < 2
    with pytest.raises(InputError, match="people speak from 2"):
        after(before, ChangeCue("c1", spoken_from=1.9))


@pytest.mark.parametrize(
    "edit",
    [
        ChangeCue("c1", " "),
        ChangeCue("c1", end=0),
        AddCue("x", 99, 100),
        DeleteCue("c9"),
        MergePeople("p1", "p1"),
        NamePerson("p1", "she"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit):
    with pytest.raises(InputError):
        after(drafted(f"{RED} stands."), edit)


def test_a_freed_gap_goes_to_a_neighbour_and_far_sentences_stay_as_they_are():
    before = drafted(*["Rain falls."] * 8)
    before.cues[1].spoken = before.cues[7].spoken = None
    cues = after(before, DeleteCue("c1")).cues
    assert cues[0].spoken[0] == 5 and cues[1:] == before.cues[2:]


def test_a_motion_cue_keeps_only_what_its_new_words_still_say(bvh):
    before = kinescribe.describe(bvh)
    wave = next(cue for cue in before.cues if cue.action == "wave")

    def changed(**change):
        return next(cue for cue in after(before, ChangeCue(wave.id, **change)).cues if cue.id == wave.id)

    other_hand = changed(text=wave.text.replace("left", "right"))
    assert other_hand.action == "wave" and "side" not in other_hand.facts and other_hand.facts["count"] == 3
    assert [word.start for word in other_hand.words] == [word.start for word in wave.words]
    assert (changed(text="A person claps.").action, changed(text="A person claps.").facts) == ("clap", {})
    assert changed(text="A person hails a taxi.").action == "other"
    assert changed(text="A person hails a taxi.", action="Hail").action == "hail"
    assert (
        changed(text="A person doesn't wave.").action == changed(text="A person hails while waving.").action == "other"
    )
    later = changed(start=wave.start + 0.5, end=wave.end + 1)
    assert (later.words[0].start, later.words[-1].end) == (later.start, later.end)


def test_every_action_is_known_from_its_sentence_and_can_be_done_by_they(bvh):
    before = after(kinescribe.describe(bvh), NamePerson("p1", "Ada", "she"))
    for action in ACTIONS.values():
        predicate = action.phrase + f" the left {action.part}" * action.limb_is_object
        typed = after(before, ChangeCue("c2", f"She {predicate}."))
        typed.cues[1].edited = UNSET
        verb = after(typed, NamePerson("p1", "Ada", "they")).cues[1].text[:-1].split()[:2]
        assert (typed.cues[1].action, verb[0], third_person(verb[1])) == (action.name, "They", predicate.split()[0])


def test_a_turn_s_measurement_goes_when_its_direction_is_corrected(bvh):
    before = after(kinescribe.describe(bvh), ChangeCue("c1", "A person turns to the left."))
    before.cues[0].facts = {"turn": 90.0}
    assert after(before, ChangeCue("c1", "A person turns to the right.")).cues[0].facts == {}


def test_a_motion_performer_can_be_named(bvh):
    named = after(kinescribe.describe(bvh), NamePerson("p1", "Ada", "she"))
    assert all(cue.text.startswith(("Ada ", "She ")) for cue in named.cues) and named.cues[0].text.startswith("Ada")
    assert all(cue.text == " ".join(word.text for word in cue.words) for cue in named.cues)


def test_text_changed_in_an_editor_is_tied_again():
    stored = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=THOM, p2=CELIA)
    stored.cues[0].text, stored.cues[1].id = "Slowly, Celia joins Thom.", "c1"
    first, second = tidied(stored).cues
    assert mentioned(first) == [("Celia", "p2", "name"), ("Thom", "p1", "name")] and first.id != second.id
    assert first.is_authored and not second.is_authored


def test_a_draft_that_ends_in_dots_is_not_taken_for_typed():
    stored = drafted("Text reads: Later...")
    assert tidied(stored) == stored


def test_people_changed_in_an_editor_can_still_be_named():
    stored = drafted("[p1 Thom] stands.", "[p1 He] waves.", p1=("Thom", "He"))
    stored.people[0].label = ""
    assert texts(after(tidied(stored), NamePerson("p1", None, "he"))) == ["Somebody stands.", "He waves."]


PEOPLE, CUES = st.sampled_from(["p1", "p2", "p3"]), st.sampled_from(["c1", "c2", "c3", "c4"])
TEXTS = st.sampled_from(
    ["Thom sees her.", "They wave at 😀 Celia's dog.", "He and she run far away from it all.", "<b>"]
)
EDITS = st.one_of(
    st.builds(
        NamePerson,
        PEOPLE,
        st.sampled_from([None, "Thom", "Celia", "😀 \\1", "ß"]),
        st.sampled_from([None, "he", "she", "they"]),
    ),
    st.builds(MergePeople, PEOPLE, PEOPLE),
    st.builds(MoveTracks, st.lists(st.integers(1, 12).map("t{}".format), min_size=1, max_size=2), st.none() | PEOPLE),
    st.builds(ChangeCue, CUES, st.none() | TEXTS, st.none() | st.integers(0, 18), st.none() | st.integers(1, 20)),
    st.builds(AddCue, TEXTS, st.integers(0, 10), st.integers(11, 20)),
    st.builds(DeleteCue, CUES),
)


@given(st.lists(EDITS, min_size=3, max_size=10))
def test_any_edits_leave_a_sound_description_and_the_last_one_untouched(edits):
    lines = (
        f"{RED} turns to [p2 the person in blue].",
        f"{BLUE} waves.",
        f"{BLUE} sits.",
        f"{RED} and [p3 the person with a hat] go.",
    )
    description = drafted(*lines, dialogue=[(8.0, 9.5)])
    for edit in edits:
        before, kept = description, copy.deepcopy(description)
        try:
            description = applied(edit, before)
        except InputError:
            continue
        finally:
            assert before == kept
        people = {person.id: person for person in description.people}
        owners = {track.id: track.person for track in description.tracks}
        assert set(owners.values()) <= set(people)
        for cue in description.cues:
            for (words, person, form), mention in zip(mentioned(cue), cue.mentions, strict=True):
                assert mention.track is None or owners[mention.track] == person
                assert (
                    form == "pronoun"
                    or cue.edited
                    or words.casefold() == (people[person].name or people[person].label).casefold()
                )
        spoken = [time for cue in description.cues for time in cue.spoken or ()]
        assert spoken == sorted(spoken)
        assert not any(cue.spoken and cue.spoken[0] < 9.5 and cue.spoken[1] > 8 for cue in description.cues)

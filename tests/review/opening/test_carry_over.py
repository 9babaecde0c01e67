"""Carrying sentences over to a take or a film that has changed."""

from drafts import after, drafted, mentioned, performed, texts, tie

from kinescribe.review.edits.kinds import ChangeCue, DeleteCue, NamePerson
from kinescribe.review.opening.carry_over import carried_over, with_dialogue

KNEELING = "[p1 The first person] stands.", "[p2 The second person] kneels down."


def test_a_carried_cue_keeps_its_performer_and_leaves_the_other_s_draft():
    edits = ChangeCue("c2", "Drops to one knee.", action="lunge"), NamePerson("p1", "Ada")
    fresh = performed("[p1 The first person] sits.", "[p1 The first person] waves.", KNEELING[1])
    fresh.cues[2].start, fresh.cues[2].end = fresh.cues[1].start, fresh.cues[1].end
    carried, _ = carried_over(after(performed(*KNEELING), *edits), fresh)
    assert texts(carried) == ["Ada sits.", "Ada waves.", "Drops to one knee."]
    assert (carried.cues[2].action, carried.cues[2].mentions[0].person) == ("lunge", "p2")


def test_a_performer_whom_the_take_has_lost_keeps_their_sentences():
    fresh = performed("[p1 A person] sits.")
    fresh.source.duration, fresh.people = 20, fresh.people[:1]
    fresh.people[0].label = "a person"
    carried, _ = carried_over(after(performed(*KNEELING), ChangeCue("c2", "He kneels.")), fresh)
    assert [(cue.text, cue.mentions[0].person) for cue in carried.cues] == [
        ("A person sits.", "p1"),
        ("He kneels.", "p2"),
    ]


def test_a_recut_film_keeps_ties_made_by_hand_and_doubts():
    text = "Thom turns to the old man and tilts his head at Proog."
    ties = tie(text, "his", "p1"), tie(text, "the old man", "p2"), tie(text, "Proog", None)
    earlier = drafted("[p1 Thom] stands.", "[p1 He] waves.", "Rain falls.", p1=("Thom", "he"), p3=("Proog", "he"))
    earlier = after(earlier, ChangeCue("c2"), ChangeCue("c3", text, ties=ties), DeleteCue("c1"))
    carried, _ = carried_over(earlier, drafted(*["Snow falls."] * 4, p3=("Thom", "he")))
    waves, turns = carried.cues[1:3]
    assert waves.doubt.startswith(earlier.cues[0].doubt) and "earlier version" in waves.doubt
    assert [one[:2] for one in mentioned(turns)] == [
        ("Thom", "p3"),
        ("the old man", "p4"),
        ("his", "p3"),
        ("Proog", None),
    ]
    assert [(bool(one.by_hand), one.track) for one in turns.mentions[:3]] == [(False, "t9"), (True, None), (True, "t9")]
    assert len({person.label for person in carried.people}) == 5 and turns.spoken


def test_a_checked_sentence_that_new_dialogue_moves_is_flagged():
    moved = with_dialogue(after(drafted("Rain falls."), ChangeCue("c1")), [(0, 1)]).cues[0]
    assert moved.spoken[0] >= 1 and "moved when it is spoken" in moved.doubt

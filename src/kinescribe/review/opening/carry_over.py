"""Carrying corrections over to a take or a film that has been saved again."""

from contextlib import suppress
from typing import Any, cast

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Facts
from kinescribe.errors import InputError
from kinescribe.review.edits.applying import applied, updated_cues
from kinescribe.review.edits.kinds import NamePerson
from kinescribe.review.sentences.doubts import timing_doubts
from kinescribe.review.sentences.mentions import mentions_in
from kinescribe.review.sentences.records import doubted, new_id, on_screen, performer_of
from kinescribe.review.sentences.word_times import stretched
from kinescribe.speech.rescheduling import Rescheduler
from kinescribe.speech.spans import Span

_SLACK = 0.2  # seconds
_DOUBT = "It was written for an earlier version of the file."


def carried_over(earlier: Description, fresh: Description) -> tuple[Description, str]:
    """The corrections in `earlier`, for the source that `fresh` is a draft of, and a note on what was done."""
    if _shows_the_same(earlier, fresh):
        whole = replace(earlier, source=fresh.source, edited=True)
        return with_dialogue(whole, fresh.dialogue), "it shows the same as before, so all of them were carried over"
    written = [cue for cue in earlier.cues if cue.is_authored]
    kept = [cue for cue in written if cue.start < fresh.source.duration - _SLACK]
    named, ids = _with_people(fresh, earlier, kept)
    carried = list[Cue]()
    for cue in kept:
        carried.append(_carried(cue, new_id("c", (one.id for one in (*named.cues, *carried))), named, ids))
    is_film = fresh.source.kind == "film"
    drafts = [draft for draft in named.cues if not any(_stands_for(cue, draft, is_film) for cue in carried)]
    joined = replace(named, cues=sorted([*drafts, *carried], key=lambda cue: cue.start))
    note = f"it has changed, so this is a new draft, with your names and {len(kept)} sentences to check"
    past = f"; {len(written) - len(kept)} more start after its end" * (len(kept) < len(written))
    return replace(joined, cues=updated_cues(named, joined, None), edited=True), note + past


def with_dialogue(description: Description, dialogue: list[Span]) -> Description:
    """Replace the dialogue. A sentence that would now be spoken over somebody gets another gap, or none."""
    if dialogue == description.dialogue:
        return description
    description = replace(description, dialogue=dialogue)
    schedule, cues = Rescheduler(description), []
    for cue in description.cues:
        is_clear = cue.spoken and not any(_shared(cue.spoken, line) > 0 for line in dialogue)
        placed = schedule.placed(cue, cue) if is_clear else schedule.placed(replace(cue, spoken=None), None)
        cues.append(doubted(placed, *timing_doubts(placed, cue)) if cue.is_authored else placed)
    return replace(description, cues=cues)


def _shows_the_same(earlier: Description, fresh: Description) -> bool:
    """Whether the source's content is unchanged: a film has the same cuts, and a take the same uncorrected events."""
    if abs(earlier.source.duration - fresh.source.duration) > _SLACK:
        return False
    if fresh.source.kind == "film":
        cuts = zip(earlier.shots, fresh.shots, strict=False)
        return len(earlier.shots) == len(fresh.shots) and all(abs(old[0] - new[0]) <= _SLACK for old, new in cuts)
    return len(earlier.people) == len(fresh.people) and all(
        cue.is_authored or any(_is_same_event(cue, other) for other in fresh.cues) for cue in earlier.cues
    )


def _is_same_event(one: Cue, other: Cue) -> bool:
    return (
        one.action == other.action
        and max(abs(one.start - other.start), abs(one.end - other.end)) <= _SLACK
        and all(one.facts.get(fact) == other.facts.get(fact) for fact in ("side", "count", "direction"))
    )


def _carried(cue: Cue, name: str, fresh: Description, ids: dict[str | None, str]) -> Cue:
    """A cue for the new version, with its words and ties, but nothing that was measured or tracked in the old one."""
    cue = stretched(cue, cue.start, min(cue.end, fresh.source.duration))
    known = [one for one in cue.mentions if one.person in ids or not one.person]
    mentions = [on_screen(replace(one, person=ids.get(one.person), track=None), cue, fresh) for one in known]
    cue = replace(cue, id=name, facts=Facts(), mentions=mentions, spoken=None if cue.spoken else cue.spoken)
    return doubted(replace(cue, mentions=mentions_in(cue.text, cue, None, fresh)), _DOUBT)


def _stands_for(cue: Cue, draft: Cue, is_film: bool) -> bool:
    """Whether a carried cue replaces a drafted one: they share over half their time, and in a take their performer."""
    whole = max(cue.end, draft.end) - min(cue.start, draft.start)
    is_then = _shared((cue.start, cue.end), (draft.start, draft.end)) > whole / 2
    return is_then and (is_film or performer_of(cue) == performer_of(draft))


def _shared(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _with_people(
    fresh: Description, earlier: Description, cues: list[Cue]
) -> tuple[Description, dict[str | None, str]]:
    """`fresh` with the earlier people who have a name or whom `cues` need, and the new id for each old one.

    A take's performers keep their order. In a changed film, ids mean others, so a person comes with no head.
    """
    is_film, ids = fresh.source.kind == "film", dict[str | None, str]()
    needed = {one.person for cue in cues for one in cue.mentions if one.by_hand or not is_film}
    present = {person.name if is_film else person.id: person.id for person in fresh.people}
    has_same_cast = len(fresh.people) == len(earlier.people)
    for person in earlier.people:
        if (key := person.name if is_film else person.id) and key in present:
            ids[person.id] = present[key]
            if not is_film:
                label = person.label if has_same_cast else None
                with suppress(InputError):  # two of them have swapped labels
                    fresh = applied(NamePerson(person.id, person.name, cast(Any, person.pronoun), label), fresh)
        elif person.name or person.id in needed:
            ids[person.id] = new = new_id("p", (one.id for one in fresh.people))
            is_taken = any(one.label == person.label for one in fresh.people)
            newcomer = replace(person, id=new, label=f"person {new[1:]}" if is_taken else person.label)
            fresh = replace(fresh, people=[*fresh.people, newcomer])
    return fresh, ids

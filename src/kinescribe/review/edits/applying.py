"""Applying an edit, and updating the other sentences: a draft is worded afresh, an author's is renamed or flagged."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Person
from kinescribe.motion.body.canonical import Body
from kinescribe.review.edits import cues, people
from kinescribe.review.edits.kinds import AddCue, ChangeCue, DeleteCue, Edit, MergePeople, MoveTracks, NamePerson
from kinescribe.review.sentences.doubts import doubts, outdated_names, timing_doubts
from kinescribe.review.sentences.mentions import mentions_in
from kinescribe.review.sentences.names import parts_of, places
from kinescribe.review.sentences.pronouns import CueInContext
from kinescribe.review.sentences.records import called, doubted
from kinescribe.review.sentences.redrafting import redrafted
from kinescribe.review.sentences.renaming import renamed
from kinescribe.speech.rescheduling import Rescheduler


def applied(edit: Edit, description: Description, bodies: Sequence[Body] = ()) -> Description:
    """The description after an edit. Raises InputError, with the reason, for one that would make it untrue."""
    match edit:
        case AddCue():
            changed = cues.added(description, edit, bodies)
        case ChangeCue():
            changed = cues.changed(description, edit, bodies)
        case DeleteCue():
            changed = cues.deleted(description, edit.cue)
        case NamePerson():
            changed = people.named(description, edit)
        case MergePeople():
            changed = people.merged(description, edit.person, edit.into)
        case MoveTracks():
            changed = people.moved(description, edit.tracks, edit.to)
    edited_id = edit.cue if isinstance(edit, ChangeCue) else None
    return replace(changed, cues=updated_cues(description, changed, edited_id), edited=True)


def updated_cues(before: Description, after: Description, edited_id: str | None) -> list[Cue]:
    """All the cues after an edit, with their mentions and times to speak updated. `edited_id` is the edited cue's."""
    old_people: dict[str | None, Person] = {person.id: person for person in before.people}
    people: dict[str | None, Person] = {person.id: person for person in after.people}
    was = {
        cue.id: CueInContext(cue, last, old_people)
        for last, cue in zip([None, *before.cues], before.cues, strict=False)
    }
    recast = [person for person in after.people if person != old_people.get(person.id, person)]
    old_names = {
        part: called(person)
        for person in recast
        for part in parts_of(old_people[person.id])
        if not places(part, called(person), re.IGNORECASE)
    }
    schedule, cues, is_film = Rescheduler(after), list[Cue](), after.source.kind == "film"
    for cue in after.cues:
        previous, old = cues[-1] if cues else None, was.get(cue.id)
        if old and not cue.is_authored:
            cue = redrafted(CueInContext(cue, previous, people), old, is_film)
        elif old and (cue.id != edited_id or _wording(cue) == _wording(old.cue)):
            cue = renamed(cue, [old_people.get(one.person) for one in old.cue.mentions], people, is_film)
            cue = doubted(cue, *doubts(CueInContext(cue, previous, people), old))
            if any(_may_mention(cue, person) for person in recast):
                cue = replace(cue, mentions=mentions_in(cue.text, cue, previous, after))
            cue = doubted(cue, *outdated_names(cue, old_names))
        cue = schedule.placed(_co_referred(cue, previous), old.cue if old else None)
        if old and cue.is_authored and cue.id != edited_id:
            cue = doubted(cue, *timing_doubts(cue, old.cue))
        cues.append(cue)
    return schedule.with_freed_gaps(cues, before.cues)


def _wording(cue: Cue) -> object:
    return cue.text, [(mention.span, mention.person) for mention in cue.mentions]


def _may_mention(cue: Cue, person: Person) -> bool:
    """Whether a cue mentions the person or holds their name, which may have been typed before they were given it."""
    is_written = any(words.casefold() in cue.text.casefold() for words in (*parts_of(person), person.label))
    return is_written or any(mention.person == person.id for mention in cue.mentions)


def _co_referred(cue: Cue, previous: Cue | None) -> Cue:
    """Set each mention's `previous_track` from the cue before."""
    earlier = reversed(previous.mentions if previous else [])
    tracks: dict[str | None, str | None] = {one.person: one.track for one in earlier if one.person}
    if all(mention.previous_track == tracks.get(mention.person) for mention in cue.mentions):
        return cue
    return replace(cue, mentions=[replace(one, previous_track=tracks.get(one.person)) for one in cue.mentions])

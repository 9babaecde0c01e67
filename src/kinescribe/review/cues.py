"""Adding, changing and deleting cues."""

import unicodedata

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention
from kinescribe.errors import InputError
from kinescribe.review.actions import with_action
from kinescribe.review.edits import AddCue, ChangeCue
from kinescribe.review.mentions import mentions_in, surviving
from kinescribe.review.records import by_id, new_id, swapped, track_on_screen
from kinescribe.review.speaking import spoken_at
from kinescribe.review.word_times import reworded, stretched

_SHORTEST = 0.02


def added(description: Description, edit: AddCue) -> Description:
    blank = Cue(new_id("c", (cue.id for cue in description.cues)), edit.start, edit.end, "")
    if description.source.kind == "film":
        blank.spoken = None
    change = ChangeCue(blank.id, edit.text, edit.start, edit.end, edit.action, edit.spoken_from)
    return changed(replace(description, cues=[*description.cues, blank]), change)


def deleted(description: Description, cue: str) -> Description:
    gone = by_id(description.cues, cue)
    return replace(description, cues=[other for other in description.cues if other is not gone])


def changed(description: Description, edit: ChangeCue) -> Description:
    old, is_film = by_id(description.cues, edit.cue), description.source.kind == "film"
    cue = _retimed(replace(old, edited=True, confidence=1.0), edit, description)
    if edit.meant is not None:
        cue.mentions = _repointed(cue, edit.meant, description)
    if edit.text is not None and (text := one_line(edit.text)) != cue.text:
        if not text:
            raise InputError("The sentence is empty; write one, or delete the cue")
        earlier = [other for other in description.cues if other is not old and other.start <= cue.start]
        mentions = mentions_in(text, cue, earlier[-1] if earlier else None, description)
        cue = replace(reworded(cue, text, is_film), mentions=mentions)
    if not cue.text:
        raise InputError("The sentence is empty; write one")
    if not is_film:
        cue = with_action(cue, old, edit.action and one_line(edit.action))
    cues = sorted(swapped(description.cues, cue), key=lambda one: one.start)
    if is_film and edit.spoken_from is not None:
        cue.spoken = spoken_at(edit.spoken_from, cue, cues, description)
    return replace(description, cues=cues)


def meant_after_typing(edit: ChangeCue, old: Cue, typed: Cue) -> ChangeCue:
    """The edit's choices of people, for those of the old mentions that the typing has left."""
    chosen = [replace(one, person=person) for one, person in zip(old.mentions, edit.meant or (), strict=False)]
    left = {one.span: one.person for one in surviving(replace(old, mentions=chosen), typed.text)}
    return ChangeCue(edit.cue, meant=[left.get(mention.span) for mention in typed.mentions])


def one_line(text: str) -> str:
    letters = (" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", "".join(letters)).split())


def _retimed(cue: Cue, edit: ChangeCue, description: Description) -> Cue:
    if edit.start is None and edit.end is None:
        return cue
    duration = description.source.duration
    start = round(cue.start if edit.start is None else edit.start, 3)
    end = round(min(cue.end if edit.end is None else edit.end, duration), 3)
    if start >= duration:
        raise InputError(f"The cue would start after the end, at {duration:g} s; choose an earlier start")
    if end - start < _SHORTEST:
        raise InputError("The cue must end after it starts; choose a later end")
    if (start, end) == (cue.start, cue.end):
        return cue
    cue = stretched(cue, start, end)
    cue.mentions = [_on_screen(mention, cue, description) for mention in cue.mentions]
    # These were measured over the old stretch.
    cue.facts = cue.facts.copy()
    cue.facts.pop("turn", None)
    cue.facts.pop("speed", None)
    return cue


def _repointed(cue: Cue, meant: list[str | None], description: Description) -> list[Mention]:
    if len(meant) != len(cue.mentions):
        raise InputError("The sentence has changed meanwhile; reload the page")
    mentions, instead = [], dict[str | None, str | None]()
    for mention, chosen in zip(cue.mentions, meant, strict=True):
        if chosen is not None:
            person = instead[mention.person] = by_id(description.people, chosen).id if chosen else None
        else:  # a pronoun goes with the word that it leans on
            person = instead.get(mention.person, mention.person) if mention.form == "pronoun" else mention.person
        is_same = person == mention.person
        mentions.append(mention if is_same else _on_screen(replace(mention, person=person), cue, description))
    return mentions


def _on_screen(mention: Mention, cue: Cue, description: Description) -> Mention:
    """It keeps its track while that is still the person's, and still seen in the cue."""
    own = [track for track in description.tracks if track.id == mention.track]
    found = (track_on_screen(tracks, mention.person, cue.start, cue.end) for tracks in (own, description.tracks))
    return replace(mention, track=next(filter(None, found), None) if mention.person else None)

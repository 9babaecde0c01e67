"""Adding, changing and deleting cues."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import asdict, replace

from kinescribe.description import Cue, Description
from kinescribe.errors import InputError
from kinescribe.motion.body.canonical import Body
from kinescribe.review.edits.kinds import AddCue, ChangeCue
from kinescribe.review.edits.motion_facts import measured_again, with_action
from kinescribe.review.edits.tying import retyped
from kinescribe.review.sentences.records import by_id, new_id, on_screen, swapped
from kinescribe.review.sentences.word_times import stretched
from kinescribe.speech.rescheduling import spoken_at

_SHORTEST = 0.02
_ROUNDING = 0.0051
"""The page shows times to a hundredth of a second."""


def blank_cue(description: Description, start: float, end: float) -> Cue:
    spoken = None if description.source.kind == "film" else UNSET
    return Cue(new_id("c", (cue.id for cue in description.cues)), start, end, "", spoken=spoken)


def added(description: Description, edit: AddCue, bodies: Sequence[Body]) -> Description:
    blank = blank_cue(description, edit.start, edit.end)
    return changed(replace(description, cues=[*description.cues, blank]), ChangeCue(blank.id, **asdict(edit)), bodies)


def deleted(description: Description, cue: str) -> Description:
    gone = by_id(description.cues, cue)
    return replace(description, cues=[other for other in description.cues if other is not gone])


def changed(description: Description, edit: ChangeCue, bodies: Sequence[Body]) -> Description:
    old, is_film = by_id(description.cues, edit.cue), description.source.kind == "film"
    cue = _retimed(replace(old, edited=True, confidence=1.0, doubt=UNSET), edit, description)
    cue = retyped(cue, edit, description)[1]
    if not cue.text:
        raise InputError(f"The sentence is empty; write one{', or delete the cue' * bool(old.text)}")
    if not is_film and cue.text != old.text and not cue.mentions and description.people:
        raise InputError("The sentence doesn't say whose it is; choose the performer")
    if not is_film or old.action:
        cue = with_action(cue, old, edit.action)
        cue = measured_again(cue, old, dict(zip((one.id for one in description.people), bodies, strict=False)))
    cues = sorted(swapped(description.cues, cue), key=lambda one: one.start)
    if is_film and edit.spoken_from is not None:
        cue.spoken = None if edit.spoken_from == "nearest" else spoken_at(edit.spoken_from, cue, cues, description)
    return replace(description, cues=cues)


def _retimed(cue: Cue, edit: ChangeCue, description: Description) -> Cue:
    if edit.start is None and edit.end is None:
        return cue
    duration = description.source.duration
    start = round(cue.start if edit.start is None else edit.start, 3)
    end = round(min(cue.end if edit.end is None else edit.end, duration), 3)
    whole = f"The {'film' if description.source.kind == 'film' else 'take'} ends at {duration:.2f} s"
    if start >= duration:
        raise InputError(f"{whole}; choose an earlier start")
    if (edit.end or 0) > duration + _ROUNDING:
        raise InputError(f"{whole}; choose an end no later than that")
    if end - start < _SHORTEST:
        raise InputError("The cue must end after it starts; choose a later end")
    if (start, end) == (cue.start, cue.end):
        return cue
    cue = stretched(cue, start, end)
    return replace(cue, mentions=[on_screen(mention, cue, description) for mention in cue.mentions])

"""An edit, and all that follows from it."""

from msgspec.structs import replace

from kinescribe.description import Description
from kinescribe.review import cues, people
from kinescribe.review.edits import AddCue, ChangeCue, DeleteCue, Edit, MergePeople, MoveTracks, NamePerson
from kinescribe.review.records import by_id
from kinescribe.review.retelling import retold


def applied(edit: Edit, description: Description) -> Description:
    """Raises InputError, with the reason, for an edit that would make the description untrue."""
    if isinstance(edit, ChangeCue) and edit.text is not None and edit.meant is not None:
        typed = applied(replace(edit, meant=None), description)
        old, new = (by_id(one.cues, edit.cue) for one in (description, typed))
        return applied(cues.meant_after_typing(edit, old, new), typed)
    match edit:
        case AddCue():
            changed = cues.added(description, edit)
        case ChangeCue():
            changed = cues.changed(description, edit)
        case DeleteCue():
            changed = cues.deleted(description, edit.cue)
        case NamePerson():
            changed = people.named(description, edit)
        case MergePeople():
            changed = people.merged(description, edit.person, edit.into)
        case MoveTracks():
            changed = people.moved(description, edit.tracks, edit.to)
    written = {cue.id for cue in changed.cues} - {cue.id for cue in description.cues}
    if isinstance(edit, ChangeCue) and edit.text is not None:
        written.add(edit.cue)
    return replace(changed, cues=retold(description, changed, written), edited=True)

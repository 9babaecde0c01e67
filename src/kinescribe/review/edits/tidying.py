"""Making a description that was edited in a text editor consistent enough to go on correcting."""

import re
from collections import Counter

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Person
from kinescribe.errors import InputError
from kinescribe.review.sentences.mentions import mentions_in
from kinescribe.review.sentences.records import new_id
from kinescribe.review.sentences.word_times import reworded, stretched


def tidied(description: Description) -> Description:
    if not description.source.duration > 0 or not description.source.fps > 0:
        raise InputError("has a source with no duration or no frame rate; describe the file again")
    ids = {"people": [one.id for one in description.people], "tracks": [one.id for one in description.tracks]}
    for kind, own in ids.items():
        if twice := [one for one, times in Counter(own).items() if times > 1]:
            raise InputError(f"has two {kind} with the id {twice[0]}; give each an id of its own")
    description = replace(description, people=list(map(_spelled_plainly, description.people)))
    # Release 0.5.0 marked a describer's script only by this note.
    if any(re.search("mentions linked$|^the script names nobody", note) for note in description.source.notes):
        description = replace(
            description, cues=[cue if cue.is_authored else replace(cue, from_script=True) for cue in description.cues]
        )
    cues, taken = list[Cue](), set[str]()
    for cue in sorted(description.cues, key=lambda cue: cue.start):
        if cue.id in taken:
            cue = replace(cue, id=new_id("c", [*taken, *(one.id for one in description.cues)]))
        taken.add(cue.id)
        cues.append(_consistent(cue, cues[-1] if cues else None, description))
    return replace(description, cues=cues)


def _spelled_plainly(person: Person) -> Person:
    label, name = person.label.strip() or "somebody", (person.name or "").strip() or None
    return replace(person, label=label, name=name, pronoun=(person.pronoun or "").casefold() or None)


def _consistent(cue: Cue, previous: Cue | None, description: Description) -> Cue:
    if not 0 <= cue.start <= cue.end:
        raise InputError(f"has a cue, {cue.id}, that starts before 0 or after its end; correct its times")
    if cue.words and (cue.words[0].start < cue.start - 0.01 or cue.words[-1].end > cue.end + 0.01):
        cue = stretched(replace(cue, start=cue.words[0].start, end=cue.words[-1].end), cue.start, cue.end)
    edges = [0, *(edge for mention in cue.mentions for edge in mention.span), len(cue.text)]
    if edges == sorted(edges) and not cue.is_reworded:
        return cue
    told = " ".join(word.text for word in cue.words)
    mentions = mentions_in(cue.text, replace(cue, text=told), previous, description)
    return replace(reworded(cue, cue.text, description.source.kind == "film"), mentions=mentions, edited=True)

"""A corrected description as training data. Its own people and mentions take the place of the linker's."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.english.lexicon import overlap
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.film.grounding.linker.link import LinkedFilm, Linking
from kinescribe.film.grounding.linker.truth import NamedHead, covering_track
from kinescribe.film.grounding.script.aliases import merge_aliases
from kinescribe.film.grounding.script.names import Recognise, find_names
from kinescribe.film.grounding.script.pronouns import link_pronouns
from kinescribe.film.grounding.script.records import Reference, Role, Script, Sentence
from kinescribe.film.identity.footage import Footage

_BOXES_COMPARED = 5


def reviewed_film(description: Description, footage: Footage, recognise: Recognise) -> LinkedFilm:
    cues = sorted((cue for cue in description.cues if cue.end > cue.start), key=lambda cue: cue.start)
    script, role_of = _script(cues, description.people, recognise)
    groups: dict[str | int, list[int]] = defaultdict(list)
    owners = _owners(description, footage)
    for track in range(len(footage.tracks)):
        groups[owners.get(track, footage.person_of[track])].append(track)
    footage = replace(footage, people=list(groups.values()))
    names = {person: role_of[who] for person, who in enumerate(groups) if isinstance(who, str) and who in role_of}
    chances = np.zeros((len(groups), len(script.roles)))
    chances[list(names), list(names.values())] = 1
    clips = [footage.clip(sentence.start, sentence.end) for sentence in script.sentences]
    seen = [{names.get(figure.person): at for at, figure in enumerate(clip.figures)} for clip in clips]
    links = [
        {role: [figures[role]] for role in sentence.roles if role in figures}
        for sentence, figures in zip(script.sentences, seen, strict=True)
    ]
    checked = [cue.edited is True for cue in cues]
    return LinkedFilm(footage, script, Linking(clips, chances, names, links), checked=checked)


def _owners(description: Description, footage: Footage) -> dict[int, str]:
    """The description's person for each track. Tracks are matched by their boxes, since their numbers can change."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    starts, ends = footage.spans.T
    for track in description.tracks:
        for time, x, y, width, height in track.boxes[:: len(track.boxes) // _BOXES_COMPARED + 1]:
            near = np.flatnonzero((starts - 1 < time) & (time < ends + 1)).tolist()
            head = NamedHead(time, None, np.array([x, y, x + width, y + height]))
            if track.person and (at := covering_track([footage.tracks[one] for one in near], head)) is not None:
                votes[near[at]][track.person] += 1
    return {track: own.most_common(1)[0][0] for track, own in votes.items()}


def _script(cues: list[Cue], people: list[Person], recognise: Recognise) -> tuple[Script, dict[str, int]]:
    """The cues as a script, and each person's role. A typed name that no mention marks gets a role too."""
    named, unnamed = ([person for person in people if bool(person.name) is wanted] for wanted in (True, False))
    texts = [cue.text if cue.edited is True else "" for cue in cues]
    typed = find_names(texts, [person.name or "" for person in named], recognise)
    by_id = {person.id: person for person in people}
    marks = [_marks(cue, by_id) for cue in cues]
    typed = [
        [span for span in spans if not any(overlap(span, one.span) for one in own)]
        for spans, own in zip(typed, marks, strict=True)
    ]
    written = [text[slice(*span)] for text, spans in zip(texts, typed, strict=True) for span in spans]
    roles, role_called = merge_aliases(written, [Role(person.name or "", person.pronoun) for person in named])
    role_of = {one.id: at for first, own in ((0, named), (len(roles), unnamed)) for at, one in enumerate(own, first)}
    script = Script([], roles + [Role(person.label, person.pronoun) for person in unnamed])
    for cue, spans, own in zip(cues, typed, marks, strict=True):
        references = [Reference(span, role_called[cue.text[slice(*span)]], "name") for span in spans]
        references += [Reference(one.span, role_of[one.person or ""], "name") for one in own if one.form != "pronoun"]
        script.sentences.append(Sentence(cue.start, cue.end, cue.text, sorted(references, key=lambda one: one.span)))
    link_pronouns(script)
    for sentence, own in zip(script.sentences, marks, strict=True):
        references_at = {reference.span: reference for reference in sentence.references}
        for span, person in ((one.span, one.person or "") for one in own if one.form == "pronoun"):
            possessive = sentence.text[slice(*span)].casefold() == "their"  # the only form that may be missing
            references_at.setdefault(span, Reference(span, None, "pronoun", possessive)).role = role_of[person]
        sentence.references = [references_at[span] for span in sorted(references_at)]
    return script, role_of


def _marks(cue: Cue, people: dict[str, Person]) -> list[Mention]:
    """The cue's mentions that still fit its text, which a text editor may have changed, and any labels found in it."""
    marks = [one for one in cue.mentions if one.person in people and _fits(one, cue.text, people[one.person])]
    text = cue.text.lower()
    for person in sorted(people.values(), key=lambda person: -len(person.label)):
        span = (start := text.find(person.label.lower()), start + len(person.label))
        is_whole = start >= 0 and not (text[start - 1 : start] + text[span[1] : span[1] + 1]).strip(" ,.;:!?'\u2019")
        if person.label and is_whole and not any(overlap(span, one.span) for one in marks):
            marks.append(Mention(span, person.id, "label"))
    return marks


def _fits(mention: Mention, text: str, person: Person) -> bool:
    start, end = mention.span
    words = text[start:end].casefold()
    if not 0 <= start < end <= len(text) or text[start - 1 : start].isalnum() or text[end : end + 1].isalnum():
        return False
    if mention.form == "pronoun":
        return words in PRONOUN_OF
    if mention.by_hand:
        return True
    return bool(words.split()) and set(words.split()) <= set(f"{person.name or ''} {person.label}".casefold().split())

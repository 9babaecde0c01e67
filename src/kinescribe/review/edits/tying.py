"""Applying a cue's newly typed text, with the ties that a person made between its words and people."""

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.english.lexicon import overlap
from kinescribe.review.edits.kinds import ChangeCue, Tie
from kinescribe.review.sentences.mentions import mentions_in, surviving
from kinescribe.review.sentences.records import by_id, normalised, on_screen
from kinescribe.review.sentences.renaming import form_of, renamed
from kinescribe.review.sentences.word_times import reworded


def retyped(old: Cue, edit: ChangeCue, description: Description) -> tuple[list[Mention], Cue]:
    """The mentions in the text as typed, and the new cue. A name that was tied to somebody else becomes their name."""
    text, is_film = old.text if edit.text is None else normalised(edit.text), description.source.kind == "film"
    performer = by_id(description.people, edit.performer).id if edit.performer and not is_film else None
    ties = edit.ties
    if performer and old.mentions and old.mentions[0].person != performer:
        ties = (Tie(old.text, old.mentions[0].span, performer), *ties)
    if text == old.text and not ties and not performer:
        return old.mentions, old
    people: dict[str | None, Person] = {person.id: person for person in description.people}
    previous = next((one for one in reversed(description.cues) if one.id != old.id and one.start <= old.start), None)
    cue = replace(reworded(old, text, is_film), mentions=mentions_in(text, old, previous, description, performer))
    untouched = {mention.span: people.get(mention.person) for mention in cue.mentions}
    for tie in ties:
        person = by_id(description.people, tie.person) if tie.person else None
        for span in surviving(tie.text, [Mention(tie.span, None, "label")], text):
            mention = Mention(span, person.id if person else None, form_of(text[slice(*span)], person), by_hand=True)
            tied = replace(cue, mentions=_with_tie(cue, mention, description))
            cue = replace(cue, mentions=mentions_in(text, tied, previous, description, performer))
    return cue.mentions, renamed(cue, [untouched.get(one.span) for one in cue.mentions], people, is_film)


def _with_tie(cue: Cue, tie: Mention, description: Description) -> list[Mention]:
    """The mentions with a tie added. Pronouns that refer to its words follow it, as does a motion cue's performer."""
    old = next((one for one in cue.mentions if one.span == tie.span), None)
    others = [one for one in cue.mentions if not overlap(one.span, tie.span)]
    is_alone = old and not any(
        one.person == old.person and (one.span < tie.span or one.form != "pronoun") for one in others
    )

    def leans(one: Mention) -> bool:
        return bool(old and old.person and is_alone and one.person == old.person and not one.by_hand)

    moved = [on_screen(replace(one, person=tie.person), cue, description) if leans(one) else one for one in others]
    mentions = sorted(
        [*moved, on_screen(replace(tie, track=old and old.track), cue, description)], key=lambda one: one.span
    )
    if description.source.kind == "film":
        return mentions
    whose = tie.person if tie.person and not tie.span[0] else cue.mentions[0].person if cue.mentions else None
    return [Mention((0, 0), whose, "label"), *(one for one in mentions if one.span[1])]

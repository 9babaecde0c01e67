"""What a sentence would be saved as, for the form to show while it is typed."""

from msgspec import Struct

from kinescribe.description import Description, Mention
from kinescribe.english.lexicon import overlap
from kinescribe.review.edits.cues import blank_cue
from kinescribe.review.edits.kinds import ChangeCue, Preview
from kinescribe.review.edits.motion_facts import with_action
from kinescribe.review.edits.tying import retyped
from kinescribe.review.sentences.mentions import pronouns_in
from kinescribe.review.sentences.records import by_id, normalised, performer_of


class SentencePreview(Struct):
    typed: str
    mentions: list[Mention]
    """The mentions in `typed`, including the pronouns that are tied to nobody."""
    text: str
    performer: str | None
    action: str | None


def preview_of(asked: Preview, description: Description) -> SentencePreview:
    old = by_id(description.cues, asked.cue) if asked.cue else blank_cue(description, asked.start, asked.start)
    typed = normalised(asked.text)
    found, cue = retyped(old, ChangeCue(old.id, typed, ties=asked.ties, performer=asked.performer), description)
    loose = [span for span in pronouns_in(typed) if not any(overlap(span, one.span) for one in found)]
    mentions = [*(one for one in found if one.span[1]), *(Mention(span, None, "pronoun") for span in loose)]
    action = with_action(cue, old, asked.action).action if description.source.kind == "motion" else None
    return SentencePreview(typed, sorted(mentions, key=lambda one: one.span), cue.text, performer_of(cue), action)

"""Describing a film in a joint model's own sentences. Its gender tokens choose no word: the cast does."""

from collections.abc import Iterable, Sequence
from typing import Literal

from kinescribe.description import Cue, Description, Mention
from kinescribe.film.gaps import Gaps
from kinescribe.film.grounding.footage import Figure, Footage
from kinescribe.film.joint.decoding import choose, write
from kinescribe.film.joint.inputs import shown
from kinescribe.film.joint.model import JointModel
from kinescribe.film.script.corpus import PERSON_TOKENS
from kinescribe.film.script.lexicon import FUNCTION_WORDS, JOINERS
from kinescribe.film.words.sentences import PRONOUN_REACH, Seen, Sentence, capital, means_only, words_of
from kinescribe.inflection import PRONOUN_FORMS, Case


def tell(
    model: JointModel, footage: Footage, description: Description, times: Iterable[tuple[float, float]]
) -> list[Cue]:
    """Each sentence's grounding is the previous grounding of the next."""
    people = {person.id: person for person in description.people}
    gaps, cues = Gaps(description.dialogue, description.source.duration), list[Cue]()
    previous: list[Figure] = []
    last_words: object = None

    def seen(figure: Figure) -> Seen:
        track = description.tracks[figure.tracks[0]]
        return Seen(people[track.person or ""], track.id)

    for start, end in times:
        clip = footage.clip(start, end)
        if not clip.figures and "scene" in model.settings.without:
            continue
        inputs = shown(footage, clip, previous)
        tokens, choices, confidence = write(model, inputs, choose(model, inputs))
        figures = [clip.figures[choice.figure] for choice in choices]
        words = [token for token in tokens if token not in PERSON_TOKENS], [figure.person for figure in figures]
        if words == last_words:
            continue
        heard = bool(cues) and cues[-1].spoken is not None and start - cues[-1].end <= PRONOUN_REACH
        linked = [
            heard and choice.previous is not None and previous[choice.previous].person == figure.person
            for choice, figure in zip(choices, figures, strict=True)
        ]
        text, mentions = spelled(tokens, list(map(seen, figures)), linked, list(map(seen, previous)))
        timed = words_of(text, start, end)
        spoken = gaps.take(text, (start, end))
        cues.append(Cue(f"c{len(cues) + 1}", start, end, text, None, round(confidence, 2), {}, timed, mentions, spoken))
        previous, last_words = figures, words
    return cues


def spelled(tokens: Sequence[str], people: Sequence[Seen], linked: Sequence[bool], before: Sequence[Seen]) -> Sentence:
    """`people` has one for each person token, and `linked` says whom the model ties to the sentence before."""
    everyone, waiting = [seen.person for seen in (*people, *before)], list(zip(people, linked, strict=True))
    text, mentions, owner, skip = "", [], None, False
    for last, token, after in zip([".", *tokens], tokens, [*tokens[1:], "."], strict=False):
        if skip:
            skip = False
            continue
        text += " " if text and token[0].isalnum() else ""
        if token in PERSON_TOKENS:
            (person, track), again = waiting.pop(0)
            case = (
                Case.POSSESSIVE if after == "'s" else Case.SUBJECT if last in JOINERS or last in ",." else Case.OBJECT
            )
            form: Literal["name", "label", "pronoun"] = "name" if person.name else "label"
            words = person.name or person.label
            # The verb is already written, and is singular. "He and Celia" is left to names too.
            fits = (person.pronoun, case) != ("they", Case.SUBJECT) and "and" not in (last, after)
            if again and person.pronoun and fits and means_only(person, everyone):
                form, words, skip = "pronoun", PRONOUN_FORMS[person.pronoun][case], case == Case.POSSESSIVE
            earlier = next((one.track for one in before if one.person is person), None)
            mentions.append(Mention((len(text), len(text) + len(words)), person.id, form, track, earlier))
            owner = person if case == Case.SUBJECT or owner is None else owner
        elif token in ("his", "her", "hers", "himself", "herself"):
            case = Case.OBJECT if after in FUNCTION_WORDS or after in ",." else Case.POSSESSIVE
            case = Case.REFLEXIVE if "self" in token else case
            words = PRONOUN_FORMS[owner.pronoun if owner and owner.pronoun and case != Case.OBJECT else "they"][case]
        else:
            words = token
        text += capital(words) if last == "." else words
    return Sentence(text if text.endswith(".") else text.rstrip(",") + ".", mentions)

"""A film's cues as a joint model writes them. Pronouns come from the cast, never from the model's gender tokens."""

from collections.abc import Iterable, Sequence

from kinescribe.description import Cue, Description, Mention
from kinescribe.english.lexicon import FUNCTION_WORDS, JOINERS
from kinescribe.english.pronouns import PRONOUN_FORMS, Case, heard_before, words_for
from kinescribe.film.grounding.joint.decoding import choose, write
from kinescribe.film.grounding.joint.inputs import shown
from kinescribe.film.grounding.joint.model import JointModel
from kinescribe.film.grounding.script.corpus import PERSON_TOKENS
from kinescribe.film.identity.footage import Figure, Footage
from kinescribe.film.narrate.sentences import Seen, Sentence, add_cue, capital
from kinescribe.speech.scheduler import Scheduler


def tell(
    model: JointModel, footage: Footage, description: Description, times: Iterable[tuple[float, float]]
) -> list[Cue]:
    """Write a cue for each of `times`. The people of each sentence are given to the model for the next."""
    people = {person.id: person for person in description.people}
    gaps, cues = Scheduler(description.dialogue, description.source.duration), list[Cue]()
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
        choices = choose(model, inputs)
        tokens, confidence = write(model, inputs, choices)
        figures = [clip.figures[choice.figure] for choice in choices]
        words = [token for token in tokens if token not in PERSON_TOKENS], [figure.person for figure in figures]
        if words == last_words:
            continue
        heard = bool(cues and heard_before(cues[-1], start))
        linked = [
            heard and choice.previous is not None and previous[choice.previous].person == figure.person
            for choice, figure in zip(choices, figures, strict=True)
        ]
        sentence = spelled(tokens, list(map(seen, figures)), linked, list(map(seen, previous)))
        add_cue(cues, start, end, sentence, confidence, gaps.take(sentence.text, (start, end)))
        previous, last_words = figures, words
    return cues


def spelled(tokens: Sequence[str], people: Sequence[Seen], linked: Sequence[bool], before: Sequence[Seen]) -> Sentence:
    """Turn tokens into text. `people` has one for each person token; `linked` marks those tied to the last sentence."""
    here, heard = [seen.person for seen in people], [seen.person for seen in before]
    waiting = list(zip(people, linked, strict=True))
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
            # The verb is already written, and is singular. "He and Celia" is left to names too.
            fits = (person.pronoun, case) != ("they", Case.SUBJECT) and "and" not in (last, after)
            words, form = words_for(person, case, heard if again and fits else [], here)
            skip = form == "pronoun" and case == Case.POSSESSIVE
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

"""Why an author's sentence needs a second look, after an edit that left its words alone."""

from collections.abc import Iterator

from kinescribe.description import Cue
from kinescribe.english.lexicon import overlap
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.review.sentences.mentions import pronouns_in, spoken_part
from kinescribe.review.sentences.names import parts_of, places
from kinescribe.review.sentences.pronouns import Clarity, CueInContext
from kinescribe.review.sentences.records import called
from kinescribe.review.sentences.renaming import form_of, is_outdated


def doubts(now: CueInContext, was: CueInContext) -> Iterator[str]:
    """The reasons to check a cue again. `now` and `was` have the same mentions, in the same order."""
    text = now.cue.text
    for mention, old in zip(now.cue.mentions, was.cue.mentions, strict=True):
        words, person = text[slice(*mention.span)], now.people.get(mention.person)
        if not person or not (earlier := was.people.get(old.person)):
            continue
        is_another_name = earlier.name != person.name and set(parts_of(person)).isdisjoint(parts_of(earlier))
        if mention.form == "name" and is_another_name and form_of(words, person) != "name":
            yield f"“{words}” is now called {called(person)}."
        elif mention.form == "pronoun" and is_outdated(words, earlier, person):
            yield f"“{words}” means {called(person)}, whose pronoun is now “{person.pronoun}”."
        elif mention.form == "pronoun" and len(now.people) > 1 and (clarity := now.clarity(mention)) < was.clarity(old):
            if clarity == Clarity.NO_ANTECEDENT:
                yield f"“{words}” no longer follows a sentence about {called(person)}."
            else:
                yield f"“{words}” could now be taken for somebody other than {called(person)}."
    yield from _loose_pronouns(now, was)
    heard, heard_then = ({one.person for one in context.heard_before} for context in (now, was))
    if len(now.people) > 1 and not heard_then <= heard | (was.people.keys() - now.people.keys()):
        for start, end in pronouns_in(text)[:1]:
            if not any(one.person and one.span <= (start, end) for one in now.cue.mentions) and start == 0:
                yield f"“{text[:end]}” now follows another sentence."


def _loose_pronouns(now: CueInContext, was: CueInContext) -> Iterator[str]:
    """Doubts about untied pronouns that could have meant somebody earlier in the sentence, and no longer can."""
    for span in pronouns_in(now.cue.text):
        if any(overlap(span, one.span) for one in now.cue.mentions):
            continue
        words = now.cue.text[slice(*span)]
        for mention, old in zip(now.cue.mentions, was.cue.mentions, strict=True):
            person, earlier = now.people.get(mention.person), was.people.get(old.person)
            fitted = earlier and PRONOUN_OF[words.casefold()] == (earlier.pronoun or "they")
            if person and fitted and mention.span < span and is_outdated(words, earlier, person):
                yield f"“{words}” may mean {called(person)}, whose pronoun is now “{person.pronoun}”."


def outdated_names(cue: Cue, old_names: dict[str, str]) -> Iterator[str]:
    """Doubts about old names that are still in the text. `old_names` maps each to what the person is called now."""
    for word, new in old_names.items():
        for span in places(word, spoken_part(cue.text)):
            if not any(overlap(span, one.span) for one in cue.mentions):
                yield f"It still says “{word}”, who is now {new}."


def timing_doubts(cue: Cue, old: Cue) -> Iterator[str]:
    if isinstance(old.spoken, tuple) and not isinstance(cue.spoken, tuple):
        yield "Another change took away its gap."
    elif isinstance(old.spoken, tuple) and isinstance(cue.spoken, tuple) and cue.spoken[0] != old.spoken[0]:
        yield "Another change moved when it is spoken."

"""Finding whom a typed sentence mentions."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from kinescribe.description import Cue, Description, Mention, Person
from kinescribe.english.inflection import IRREGULAR
from kinescribe.english.lexicon import ARTICLES, COMMON, Span, is_adverb, overlap, verb_follows, word_before
from kinescribe.english.pronouns import PRONOUN_OF
from kinescribe.film.perceive.picture.phrases.books import COLOURS, GARMENTS
from kinescribe.review.sentences.grammar import PLURAL_OF, SINGULAR_OF, opens_sentence
from kinescribe.review.sentences.names import places, places_of_name
from kinescribe.review.sentences.pronouns import antecedent, context_of
from kinescribe.review.sentences.records import on_screen, performer_of

_MORE_OF_A_LABEL = ("maroon", "burgundy", "gold", "beige", "tan", "hoodie", "blouse", "robe", "apron", "top")
"""Words in the labels of stored drafts."""
_TOKEN = re.compile(r"\w+|\S")
_SUBJECTS = ("it", "he", "she", "they", "we", "you")
_BEFORE_A_VERB = ("again", "almost", "also", "always", "even", "half", "just", "never", "often", "soon", "too")


def mentions_in(
    text: str, old: Cue, previous: Cue | None, description: Description, performer: str | None = None
) -> list[Mention]:
    """The mentions in `text`: ties, names, labels, and pronouns that can mean only one person. `old` is the old cue."""
    kept, found = surviving(old.text, old.mentions, text), list[Mention]()

    def add(mention: Mention) -> None:
        if not any(overlap(mention.span, other.span) for other in found):
            track = mention.track or next((one.track for one in old.mentions if one.person == mention.person), None)
            found.append(
                mention if mention.span in kept else on_screen(replace(mention, track=track), old, description)
            )
            found.sort(key=lambda one: one.span)

    names = [(one, False) for one in _names_in(spoken_part(text), description.people)]
    for span, one in kept.items():
        if one.form != "pronoun" and (one.by_hand or one.person is None):
            add(replace(one, span=span))
        elif one.form != "pronoun":
            names.insert(0, (replace(one, span=span), _is_something_else(old.text, one, description)))
    for name, was_accepted in sorted(names, key=lambda pair: pair[0].span[0] - pair[0].span[1]):
        if was_accepted or not _is_something_else(text, name, description):
            add(name)
    for span, one in kept.items():
        # A pronoun that was tied by hand lets go only when the words for its person, before it, are typed over.
        if one.by_hand and (_follows(span, one.person, found) or not _follows(one.span, one.person, old.mentions)):
            add(replace(one, span=span))
    if description.source.kind == "motion":
        # A new subject is a new performer, unless one was chosen.
        named = _subject(text, found)
        performer = performer or (named if named != _subject(old.text, old.mentions) else None) or performer_of(old)
        performer = performer or named or (description.people[0].id if len(description.people) == 1 else None)
        previous = previous if performer else None  # performers act at once, so the cue before is no clue to whose
    further = [old.mentions, previous.mentions if previous else []]
    for span in pronouns_in(text):
        was = kept.get(span)
        if (
            was
            and not was.by_hand
            and context_of(old.text, old.mentions, was.span[0]) == context_of(text, found, span[0])
        ):
            add(replace(was, span=span))
        elif person := antecedent(text, span, found, further, performer, description.people):
            kept.pop(span, None)
            add(Mention(span, person, "pronoun"))
    # A motion cue's first mention says whose it is, even where no words do.
    is_unsaid = performer and (not found or found[0].person != performer)
    return [Mention((0, 0), performer, "label"), *found] if is_unsaid else found


def spoken_part(text: str) -> str:
    """The text before any "reads:", since the words on a sign mention nobody."""
    return text.partition("reads:")[0]


def pronouns_in(text: str) -> list[Span]:
    return [word.span() for word in re.finditer(r"\w+", spoken_part(text)) if word[0].casefold() in PRONOUN_OF]


def surviving(old_text: str, mentions: Sequence[Mention], text: str) -> dict[Span, Mention]:
    """The mentions whose words are still in `text`, by their new places."""
    before, after = list(_TOKEN.finditer(old_text)), list(_TOKEN.finditer(text))
    old_words, words = ([token[0].casefold() for token in side] for side in (before, after))
    matcher = SequenceMatcher(None, old_words, words, autojunk=False)
    now = {before[a + step]: after[b + step] for a, b, size in matcher.get_matching_blocks() for step in range(size)}
    found = {}
    for mention in mentions:
        tokens = [token for token in before if overlap(token.span(), mention.span)]
        if tokens and all(token in now for token in tokens):
            start, end = now[tokens[0]].start(), now[tokens[-1]].end()
            if text[start:end].casefold() == old_text[tokens[0].start() : tokens[-1].end()].casefold():
                found[start, end] = mention
    return found


def _follows(span: Span, person: str | None, mentions: list[Mention]) -> bool:
    return any(person and one.person == person and 0 < one.span[1] <= span[0] for one in mentions)


def _subject(text: str, mentions: list[Mention]) -> str | None:
    """Whoever opens the sentence, or is followed by its first verb."""
    said = (one for one in mentions if one.person and one.span[1])
    return next((one.person for one in said if not one.span[0] or verb_follows(text, one.span[1])), None)


def _names_in(text: str, people: list[Person]) -> Iterator[Mention]:
    owners = Counter(word for person in people for word in set((person.name or "").split()))
    shared = {word for word, count in owners.items() if count > 1}
    for person in people:
        yield from (Mention(span, person.id, "label") for span in places(person.label, text, re.IGNORECASE))
        yield from (Mention(span, person.id, "name") for span in places_of_name(person, text, shared))


def _is_something_else(text: str, mention: Mention, description: Description) -> bool:
    """Whether words that match a name or label mean something else here, as in "Rose petals fall"."""
    start, end = mention.span
    following = re.match(r" (\w+)(?: (\w+))?(?: (\w+))?", text[end:])
    if not following:
        return False
    words, (first, second, third) = text[start:end], following.groups("")
    if mention.form == "label":  # neither "the person in red and white" nor "the person in red shoes"
        is_longer = (second if first == "and" else first) in (*COLOURS, *GARMENTS, *_MORE_OF_A_LABEL)
        is_bare = not re.search(" (in|with) ", words)
        return len(description.people) > 1 and (is_longer or (is_bare and first in ("in", "with")))
    if first[0].isupper():  # "the Rose Garden"
        return word_before(text, start) in ARTICLES
    if not opens_sentence(text, start) or " " in words or first in PLURAL_OF:
        return False
    if first in _SUBJECTS or (words.casefold() in COMMON and first != "and" and not verb_follows(text, end)):
        return True  # "Will it rain?" and "A dog barks", where somebody is called Will or A
    if first in COMMON or is_adverb(first) or second in COMMON | {"open", "shut"} or is_adverb(second):
        return False
    # The verb comes a word later: "Rose petals fall", "Rose bushes line the path", "Rose water drips".
    if verb_follows(text, end):
        return second in SINGULAR_OF or (second.islower() and third in ARTICLES)
    is_verb = first.endswith("ed") or first in IRREGULAR or first in _BEFORE_A_VERB
    return not is_verb and verb_follows(text, end + following.end(1))

"""Rewording a drafted sentence that nobody has checked, after an edit to its people or to the sentence before."""

import re

from kinescribe.description import Cue, Person
from kinescribe.english.lexicon import POSSESSIVE, Span, word_before
from kinescribe.english.pronouns import PRONOUN_FORMS, Case
from kinescribe.review.sentences.grammar import agreeing, case_of
from kinescribe.review.sentences.pronouns import Clarity, CueInContext
from kinescribe.review.sentences.records import called, doubted
from kinescribe.review.sentences.renaming import with_words


def redrafted(now: CueInContext, was: CueInContext, is_film: bool) -> Cue:
    """Make each mention that an edit affects a pronoun where that is clear, and otherwise a name."""
    cue, text, wanted = now.cue, now.cue.text, dict[Span, str]()
    for mention, old in zip(cue.mentions, was.cue.mentions, strict=True):
        person, earlier, (start, end) = now.people.get(mention.person), was.people.get(old.person), mention.span
        is_clear, was_clear = now.clarity(mention) == Clarity.CLEAR, was.clarity(old) == Clarity.CLEAR
        if not person or not end or (_wording_inputs(person), is_clear) == (_wording_inputs(earlier), was_clear):
            continue
        case, forms = case_of(text, mention.span), PRONOUN_FORMS.get(person.pronoun or "", PRONOUN_FORMS["they"])
        is_listed = word_before(text, start) == "and" or text.startswith(" and ", end)
        # "Person 4 lifts their hand" needs no known pronoun.
        is_own = case > Case.OBJECT and {one.person for one in cue.mentions if one.span < mention.span} == {person.id}
        as_pronoun = (
            is_own or case == Case.REFLEXIVE or (is_clear and person.pronoun in PRONOUN_FORMS and not is_listed)
        )
        if (to_plural := as_pronoun and forms[case] == "they") != (text[start:end].casefold() == "they"):
            verbs, is_sure = agreeing(text, end, to_plural)
            if to_plural and not is_sure:
                as_pronoun = False
            else:
                wanted |= verbs
                cue = cue if is_sure else doubted(cue, f"Its verbs may not agree with “{called(person)}”.")
        wanted[start, end] = forms[case] if as_pronoun else called(person)
        ending = POSSESSIVE.match(text, end)
        if as_pronoun and ending and mention.form != "pronoun":
            wanted[end, end + len(ending[0].rstrip())] = ""
        elif not as_pronoun and mention.form == "pronoun" and case > Case.OBJECT:
            wanted[end, end] = "'s"
        if earlier and len(cue.mentions) == 1:
            wanted |= _own_pronouns(text, end, earlier, forms)
    return with_words(cue, wanted, now.people, is_film)


def _wording_inputs(person: Person | None) -> object:
    return person and (person.id, called(person), person.pronoun)


def _own_pronouns(text: str, end: int, earlier: Person, forms: tuple[str, ...]) -> dict[Span, str]:
    """New words for a pronoun such as that in "lifts their hand", which the joint model doesn't mark as a mention."""
    old = PRONOUN_FORMS.get(earlier.pronoun or "", PRONOUN_FORMS["they"])
    found = re.compile(rf" \w+ ({old[Case.POSSESSIVE]}|{old[Case.REFLEXIVE]})\b").match(text, end)
    case = case_of(text, found.span(1)) if found else Case.OBJECT
    return {found.span(1): forms[case]} if found and case != Case.OBJECT else {}

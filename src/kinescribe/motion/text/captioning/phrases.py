"""Language segmentation (Radouane et al. 2023, section 5.7.2): find a sentence's action words, and cut it at them."""

from collections.abc import Sequence
from itertools import pairwise

from kinescribe.english.action_words import LINKS, NUMBER_WORDS, PARTICLES, PASSIVE, PEOPLE, SUFFERED
from kinescribe.english.inflection import stem, third_person
from kinescribe.motion.actions import ACTIONS, definition_of
from kinescribe.motion.text.caption import Phrase
from kinescribe.motion.text.captioning.tokens import tokenise

# Beside the bundled model's actions, the verbs of movement that KIT-ML's and HumanML3D's sentences use most.
_VERBS = (
    "balance bounce bow box circle clean cross dodge drop duck exercise extend fall fight flap grab hit hold hop "
    "jog leap lean lift limp lower march nod pace pick pivot place play point pour put raise rise rock rotate rub "
    "salute scratch shake shoot shrug shuffle sidestep slap slide spin sprint stagger step stir stomp stop "
    "stretch strike stroll strum stumble sway swim swing tap tilt toss touch trip twirl waltz wash wiggle"
)
_OFTEN_NOUNS = frozenset(("steps", "paces", "circles", "boxes", "places", "points", "jumps", "turns", "kicks"))
_BEFORE_A_NOUN = {"a", "the", "some", "few", "several", "of", "in", "small", "big", "little", *NUMBER_WORDS[1:6]}
_PASSIVE = PASSIVE | {"be", "get"}
_REACH = 4  # words from a verb to the rest of its name: "swings a golf club"


def _by_first_stem() -> dict[str, list[tuple[list[str], str]]]:
    wordings = {name: name for name in (*_VERBS.split(), "put down", *ACTIONS)}
    wordings |= {one: action.name for action in ACTIONS.values() for one in action.wordings.split(", ") if one}
    table: dict[str, list[tuple[list[str], str]]] = {}
    for wording in sorted(wordings, key=lambda wording: -wording.count(" ")):
        first, *rest = map(stem, wording.split())
        table.setdefault(first, []).append((rest, wordings[wording]))
    return table


_WORDINGS = _by_first_stem()
_PHRASES = {tuple(words): one.name for one in ACTIONS.values() if len(words := tokenise(one.phrase)) > 1}
_LONGEST_PHRASE = max(map(len, _PHRASES))


def _phrase_at(words: Sequence[str], index: int) -> tuple[str | None, int]:
    """The action whose own phrase starts at that word, and its length. "Sits as if driving" is one action, not two."""
    spans = (tuple(words[index : index + size]) for size in range(_LONGEST_PHRASE, 1, -1))
    return next(((_PHRASES[span], len(span)) for span in spans if span in _PHRASES), (None, 1))


def action_at(words: Sequence[str], index: int) -> str | None:
    """The action whose name starts at that word, in base form: "sits back down" gives "sit down"."""
    if words[index] in SUFFERED and _PASSIVE & set(words[max(index - 2, 0) : index]):
        return f"get {words[index]}"
    following = []
    for word in words[index + 1 : index + 1 + _REACH]:
        if word in LINKS:
            break
        following.append(stem(word))
    for rest, action in _WORDINGS.get(stem(words[index]), ()):
        particle_reach = _REACH if definition_of(action).part else 2  # "picks a small box up"
        if all(part in following[: particle_reach if part in PARTICLES else _REACH] for part in rest):
            return action
    return None


def phrases_of(words: Sequence[str], actions: Sequence[str] | None = None) -> list[Phrase]:
    """A sentence's phrases. With `actions`, only those are looked for, in order, as the paper does."""
    found = _action_words(words) if actions is None else _annotated(words, actions)
    edges = pairwise([*(index for index, _ in found), len(words) + 1])
    return [Phrase(action, first, stop) for (_, action), (first, stop) in zip(found, edges, strict=True)]


def first_action(sentence: str) -> str | None:
    return next((phrase.action for phrase in phrases_of(tokenise(sentence))), None)


def _action_words(words: Sequence[str]) -> list[tuple[int, str]]:
    """Each clause's first action word. Later ones may be nouns ("steps"), so they count only if finite."""
    found, clause_has_one, resumes = [], False, 0
    for index, word in enumerate(words):
        if index < resumes:
            continue
        clause_has_one &= word not in LINKS
        listed, size = _phrase_at(words, index)
        action, before, resumes = listed or action_at(words, index), words[index - 1] if index else "", index + size
        describes_the_subject = bool(PEOPLE & set(words[index + 1 : index + 2]))  # "a standing person"
        if action is None or describes_the_subject or before in ("or", "in"):
            continue
        if listed or not clause_has_one or _is_finite(words, index, action):
            # In "does a cartwheel", the action's word is the last.
            found.append((next((at for at in range(index, resumes) if action_at(words, at) == action), index), action))
            clause_has_one = True
    return found


def _is_finite(words: Sequence[str], index: int, action: str) -> bool:
    word, before = words[index], words[index - 1]
    if word != third_person(action.split()[0]) or before in _BEFORE_A_NOUN or before.isdigit():
        return False
    return word not in _OFTEN_NOUNS or (word.endswith(("turns", "jumps", "kicks")) and index + 1 < len(words))


def _annotated(words: Sequence[str], actions: Sequence[str]) -> list[tuple[int, str]]:
    found, first = [], 0
    for action in actions:
        wanted = tokenise(action)
        known = action_at(wanted, 0) if wanted else None
        for index in range(first, len(words) if wanted else 0):
            if action_at(words, index) == known and (known or stem(words[index]) == stem(wanted[0])):
                found.append((index, action))
                first = index + 1
                break
    return found

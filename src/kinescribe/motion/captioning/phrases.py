"""Language segmentation (Radouane et al. 2023, section 5.7.2): find a sentence's action words, and cut it at them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import snowballstemmer

from kinescribe.inflection import IRREGULAR, third_person
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.caption import Phrase
from kinescribe.motion.captioning.tokens import tokenise

# Beside the bundled model's actions, the verbs of movement that KIT-ML's and HumanML3D's sentences use most.
_VERBS = (
    "balance bounce bow box circle clean cross dodge drop duck exercise extend fall fight flap grab hit hold hop "
    "jog leap lean lift limp lower march nod pace pick pivot place play point pour put raise rise rock rotate rub "
    "salute scratch shake shoot shrug shuffle sidestep slap slide spin sprint stagger step stir stomp stop "
    "stretch strike stroll strum stumble sway swim swing tap tilt toss touch trip twirl waltz wash wiggle"
)
_OTHER_WORDINGS = {
    "bend side": "side bend",
    "bend sideways": "side bend",
    "elbow knee": "elbow to knee",
    "get up": "stand up",
    "lay down": "lie down",
    "put down": "put down",
    "raise arm": "raise hand",
}
LINKS = frozenset(("then", "and", "while", "whilst", "before", "after", "but", "as", "afterwards", "finally"))
PEOPLE = frozenset(
    ("person", "human", "man", "woman", "someone", "somebody", "figure", "subject", "guy", "character", "performer")
)
ROLES = frozenset(("actor", "actress", "dancer", "player", "soldier", "boy", "girl", "child", "lady"))
_OFTEN_NOUNS = frozenset(("steps", "paces", "circles", "boxes", "places", "points", "jumps", "turns", "kicks"))
_BEFORE_A_NOUN = frozenset(
    ("a", "the", "some", "few", "several", "two", "three", "four", "five", "six", "of", "in", "small", "big", "little")
)
_PASSIVE = frozenset(("is", "was", "being", "be", "get", "gets", "got", "getting"))
_SUFFERED = frozenset(("pushed", "shoved", "pulled", "dragged", "kicked", "punched", "hit", "struck", "thrown"))
_PARTICLES = ("up", "down")
_REACH = 4  # words from a verb to the rest of its name: "swings a golf club"


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    return str(snowballstemmer.stemmer("english").stemWord(IRREGULAR.get(word, word)))


def _by_first_stem() -> dict[str, list[tuple[list[str], str]]]:
    wordings = {name: name for name in (*_VERBS.split(), *ACTIONS)} | _OTHER_WORDINGS
    table: dict[str, list[tuple[list[str], str]]] = {}
    for wording in sorted(wordings, key=lambda wording: -wording.count(" ")):
        first, *rest = map(stem, wording.split())
        table.setdefault(first, []).append((rest, wordings[wording]))
    return table


_WORDINGS = _by_first_stem()


def action_at(words: Sequence[str], index: int) -> str | None:
    """The action whose name starts at that word, in base form: "sits back down" gives "sit down"."""
    if words[index] in _SUFFERED and _PASSIVE & set(words[max(index - 2, 0) : index]):
        return f"get {words[index]}"
    following = []
    for word in words[index + 1 : index + 1 + _REACH]:
        if word in LINKS:
            break
        following.append(stem(word))
    for rest, action in _WORDINGS.get(stem(words[index]), ()):
        if all(part in following[: 2 if part in _PARTICLES and action != "pick up" else _REACH] for part in rest):
            return action
    return None


def phrases_of(words: Sequence[str], actions: Sequence[str] | None = None) -> list[Phrase]:
    """With `actions`, look for just those, in order, as the paper does with its annotations; some may not be found."""
    found = _action_words(words) if actions is None else _annotated(words, actions)
    edges = pairwise([*(index for index, _ in found), len(words) + 1])
    return [Phrase(action, first, stop) for (_, action), (first, stop) in zip(found, edges, strict=True)]


def first_action(sentence: str) -> str | None:
    return next((phrase.action for phrase in phrases_of(tokenise(sentence))), None)


def _action_words(words: Sequence[str]) -> list[tuple[int, str]]:
    """Each clause's first. After it, "steps" and "circle" are nouns, so only a plainly finite verb starts another."""
    found, clause_has_one = [], False
    for index, word in enumerate(words):
        clause_has_one &= word not in LINKS
        action, before = action_at(words, index), words[index - 1] if index else ""
        describes_the_subject = bool(PEOPLE & set(words[index + 1 : index + 2]))  # "a standing person"
        if action is None or describes_the_subject or before in ("or", "in"):
            continue
        if not clause_has_one or _is_finite(words, index, action):
            found.append((index, action))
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

"""An action's name and its third-person phrase, from a sentence as a user writes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from kinescribe.english.action_words import LINKS, NUMBER_WORDS, PEOPLE, ROLES
from kinescribe.english.inflection import base_form, is_inflected, stem, third_person
from kinescribe.errors import InputError
from kinescribe.motion.actions import NO_GESTURE, OTHER, Action
from kinescribe.motion.text.captioning.phrases import action_at

MAX_WORDS = 8
Key = tuple[str, ...]
"""What two wordings of one action have in common."""

_ARTICLES = {"a", "an", "the"}
_PRONOUNS = {"he", "she", "they", "i", "we", "you", "it"}
_PEOPLE = PEOPLE | _PRONOUNS | ROLES
_AUXILIARIES = {"is", "are", "am", "was", "were", "will", "been", "who", "that", "then", "just", "now", "first", "also"}
_LEADING_VERBS = {"seem", "appear", "start", "begin", "keep", "continue", "have"}
_EMPTY_VERBS = {"do", "perform", "execute"}
_LIGHT_VERBS = {"take", "make", "give", "throw", "get", "go"}
_EVERYDAY_VERBS = {"open", "close", "juggle", "fire", "reload", "aim", "cast", "chop", "dig", "eat", "read", "serve"}
_KINDS_OF_MOVE = {"kick", "punch", "jump", "turn", "spin", "step", "walk", "run", "dance", "swing", "roll", "flip"}
_GRAMMAR_WORDS = {*_ARTICLES, "and", "one", "something", "to", "with", "at", "on", "in", "for", "from", "of", "like"}
_PARTICLES = {"up", "down", "out", "off", "over", "away", "back", "backward", "around", "sideways", "along", "about"}
_IDIOMS = {"clap": ["clap hands"], "punch": ["throw punch"], "stand up": ["get up"], "stand": ["stand still"]}
_AT_ONCE = {"while", "whilst", "as"}
_LIMBS: dict[str, Literal["hand", "arm", "leg"]] = {"hand": "hand", "arm": "arm", "leg": "leg"}
_LIMB = r"(?:hand|arm|leg|fist|knee|elbow|shoulder|wrist|finger|hip)s?|foot|feet"
_SIDE = r"(?:left|right|other)"
_NUMBER = rf"(?:\d+|{'|'.join(NUMBER_WORDS)}|several|many|multiple|a few|a couple of)"
# What `describe` measures for itself, or what may be untrue of another take.
_MEASURED = (
    (r"\b(his|her|their|its|my)\b", "the"),
    (
        rf"\b(with|using) (the |an? )?(both|one|two|either|each|{_SIDE}) (the )?({_LIMB})\b[^,]*?(?= ,| and | then |$)",
        "",
    ),
    (r"\b(with|using) (the|an?) (hands?|arms?|legs?|foot|feet)(?= ,| and | then |$)", ""),
    (rf"\b({_NUMBER} times?|once|twice|thrice|again|x ?\d+|\d+ ?x|for {_NUMBER} seconds?)\b", ""),
    (r"\b(by )?(about )?\d+ degrees\b", ""),
    (r"\b(back and forth|up and down|(from )?side to side|left and right|right and left|in place|on the spot)\b", ""),
    (rf"\b((?:ben|lean|tilt)\w*) (to )?(the )?{_SIDE}( side)?\b(?! ({_LIMB})\b)", r"\1 to the side"),
    (rf"\b(to|towards?|on|from) (the )?{_SIDE}( side)?\b(?! ({_LIMB})\b)", ""),
    (rf"\b(both|two) (of )?(the )?(?=({_LIMB})\b)", "the "),
    (rf"\b((the|an?) )?({_SIDE}|one) (?=({_LIMB})\b)", "one "),
    (r"\b(left|right)([- ](handed|footed|legged|hand|leg))?\b", ""),
    (r"\b(forwards?|straight ahead|ahead|fast|very|(counter-?|anti-?)?clockwise)\b", ""),
    (r"\b(?!(re|ap|sup|multi)?ply|belly|butterfly|firefly|jelly|rally|tally|bully|dolly|silly|curly)\w{3,}ly\b", ""),
    (r"\bbackwards\b", "backward"),
    (r"\b(turn\w*) a?round\b", r"\1"),
)


@dataclass(frozen=True)
class Wording:
    action: Action
    key: Key


def key_of(text: str) -> Key:
    return tuple(
        stem(base_form(word)) for word in _words(text.replace("-", " ")) if word not in {*_ARTICLES, ",", "something"}
    )


def known_keys(actions: Iterable[Action]) -> dict[Key, Action]:
    """The ways to name each action that a model has. `other` names movement that is none of them."""
    keys: dict[Key, Action] = dict.fromkeys([(OTHER,), (NO_GESTURE,)], Action(OTHER, "moves"))
    for action in (actions := list(actions)):
        verb, *rest = key_of(action.phrase)
        objects = [(limb,) for limb in (["leg"] if action.part == "leg" else ["hand", "arm"])]
        keys |= dict.fromkeys([(verb, *rest, *one) for one in objects] * bool(action.part), action)
        if not action.limb_is_object:
            keys[tuple(rest) if verb == "do" else (verb, *rest)] = action
    keys |= {key_of(idiom): action for action in actions for idiom in _IDIOMS.get(action.name, ())}
    return keys | {key_of(action.name): action for action in actions}


def wording_of(sentence: str, named: str | None, is_timed: bool, travels: bool, known: dict[Key, Action]) -> Wording:
    """The action that a row tells of. `named` is its action column, and `travels` is measured on its take."""
    if named is None:
        return _from_sentence(sentence, is_timed, travels, known)
    # A take and its mirror image always get the same name, so "left hook" and "right hook" are one move.
    named = re.sub(r"(?<![a-z])(left|right)(?![a-z])[ _-]*", "", named).strip(" _-")
    key, words = key_of(named), [word for word in _words(named) if word != ","]
    if not key or len(words) > MAX_WORDS or not named.isprintable():
        raise InputError(f"has the action {named[:40]!r}; name it in 1 to {MAX_WORDS} words")
    if key in known:
        return Wording(known[key], key_of(known[key].name))
    try:
        said = _from_sentence(_from_the_name_on(sentence, key), is_timed, travels, known)
        if said.key not in known and set(said.key) & set(key):
            return Wording(replace(said.action, name=named), key)
    except InputError:
        pass  # the column is there for just such sentences
    is_verb = len(words) == 1 or (_is_a_verb(words[0]) and not is_inflected(words[0]))
    phrase = [_third_person(words[0]), *words[1:]] if is_verb and not _is_a_title(words) else ["does", "the", *words]
    return Wording(Action(named, " ".join(phrase)), key)


def _from_the_name_on(sentence: str, key: Key) -> str:
    """The sentence with a plain subject, where the action's name shows which word is the verb."""
    words = _words(sentence)
    verbs = [at for at, word in enumerate(words) if key_of(word) == key[:1] and is_inflected(word)]
    is_verb = (
        verbs and not {base_form(word) for word in words[: verbs[0]]} & _EMPTY_VERBS and words[verbs[0] - 1] != "the"
    )
    return " ".join(["he", *words[verbs[0] :]]) if is_verb else sentence


def _from_sentence(sentence: str, is_timed: bool, travels: bool, known: dict[Key, Action]) -> Wording:
    text = " ".join(_words(sentence))
    for pattern, plain in _MEASURED:
        text = " ".join(re.sub(pattern, plain, text).split())
    words = _first_clause(_predicate(text.split()), is_timed)
    if not words or not words[0][0].isalpha() or len(words[0]) < 2:
        raise InputError('names no action; write a sentence such as "A person salutes", or fill in its action')
    if text.startswith(words[0]) and _is_a_title(words):
        words = ["does", "the", *words]
    onward = _worded([word for word in words if word != "backward"] or words)
    is_measured = known[onward.key].travels if onward.key in known else travels
    wording = onward if is_measured else _worded(words)
    if wording.key in known:
        return Wording(known[wording.key], key_of(known[wording.key].name))
    if len(wording.action.phrase.split()) > MAX_WORDS:
        raise InputError(f"takes over {MAX_WORDS} words to say what is done; name the move as its action")
    return wording


def _words(text: str) -> list[str]:
    text = re.sub(r"[,;:!?()]|\.(?!\d)", " , ", text.lower().replace("\u2019", "'"))
    words = re.findall(r"[^\W_]+(?:['-][^\W_]+)*|,", re.sub(r"\b(he|she|someone|person)'s\b", r"\1 is", text))
    return " ".join(words).strip(", ").split()


def _predicate(words: list[str]) -> list[str]:
    """The words from the verb on. A bare noun, as in "a salute", is something that one does."""
    opening = words[:4]
    if opening and opening[0] in {*_ARTICLES, "this", "one", *_PEOPLE}:
        subject = [at for at, word in enumerate(opening) if word in _PEOPLE]
        verbs = [at for at, word in enumerate(words) if at > 1 and (word in _AUXILIARIES or is_inflected(word))]
        if not subject and not verbs:
            return ["does", *words] * (len(words) > 1)
        words = words[subject[0] + 1 if subject else verbs[0] :]
        if words[:1] in (["in"], ["with"]):  # "a man in a suit bows"
            words = words[next((at for at, word in enumerate(words) if is_inflected(word)), len(words)) :]
    elif len(words) > 1 and _is_a_name(*words[:2]):
        words = words[1:]
    while words and (words[0] in {*_AUXILIARIES, *LINKS, ",", "to"} or _leads_to_a_verb(words)):
        words = words[1:]
    return words


def _is_a_name(first: str, second: str) -> bool:
    """Whether the first word is a name: it is in "Anna dabs", but not in "flap arms" or "juggles balls"."""
    is_subject = not _is_a_verb(first) and is_inflected(second) and not re.fullmatch(_LIMB, second)
    return second in _AUXILIARIES or is_subject


def _is_a_title(words: list[str]) -> bool:
    """Whether the words are a clip's title, with no verb to inflect: "victory pose", "push-up"."""
    first, last = words[0], words[-1]
    if len(words) == 1:
        return "-" in first and not is_inflected(first)
    if _GRAMMAR_WORDS & set(words[1:]) or last in _PARTICLES or re.fullmatch(_LIMB, last):
        return False
    if base_form(first) in _EMPTY_VERBS | _LIGHT_VERBS or (is_inflected(first) and not first.endswith("ing")):
        return False
    return last in _KINDS_OF_MOVE or not (_is_a_verb(first) or is_inflected(last))


def _is_a_verb(word: str) -> bool:
    return bool(is_inflected(word) or action_at([word], 0)) or word in _EMPTY_VERBS | _EVERYDAY_VERBS


def _leads_to_a_verb(words: list[str]) -> bool:
    return base_form(words[0]) in _LEADING_VERBS and len(words) > 1 and words[1].endswith(("to", "ing", "been"))


def _first_clause(words: list[str], is_timed: bool) -> list[str]:
    links = [at for at, word in enumerate(words) if word in {*LINKS, ","}]
    for link in links:
        rest = [word for word in words[link + 1 :] if word not in {*LINKS, ",", *_AUXILIARIES, *_PRONOUNS}]
        is_verb = rest and not re.fullmatch(_LIMB, rest[0]) and (action_at(rest, 0) or is_inflected(rest[0]))
        if rest and (is_verb or words[link] == "then"):
            if is_timed and words[link] in _AT_ONCE:
                break
            fix = "give each its own start and end, or name one move as the action"
            raise InputError(f"tells of several actions; {fix}")
    ends = [
        link for link in links if words[link] != "and" or link + 1 == len(words) or words[link + 1] in {*LINKS, ","}
    ]
    return words[: min(ends, default=len(words))]


def _worded(words: list[str]) -> Wording:
    verb, rest = base_form(words[0]), words[1:]
    while rest and rest[-1] in {*_ARTICLES, "with", "to", "on", "and", "in"}:
        rest = rest[:-1]
    if verb in _EMPTY_VERBS and rest:
        rest = re.sub(rf"^{_NUMBER} ", "", " ".join(rest)).split()
        name = " ".join(word for word in rest if word not in _ARTICLES)
        return Wording(Action(name, " ".join(["does", *rest])), key_of(name))
    name = " ".join([verb, *(word for word in rest if word not in {*_ARTICLES, "one", "something"})])
    if len(rest) == 2 and rest[0] in {*_ARTICLES, "one"} and (limb := _LIMBS.get(rest[1].removesuffix("s"))):
        return Wording(Action(name, _third_person(verb), limb, limb_is_object=True), key_of(name))
    return Wording(Action(name, " ".join([_third_person(verb), *rest])), key_of(name))


def _third_person(word: str) -> str:
    verb = base_form(word)
    return third_person(verb) if len(verb) > 1 else f"does {verb}"

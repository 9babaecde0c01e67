"""Universal part-of-speech tags for sentences about motion, with nouns and verbs in their base form.

A trained tagger would be larger than the rest of the install. These rules cover the sentences that kinescribe writes,
and the usual words of corrections.
"""

import re
from collections.abc import Iterable

from kinescribe.english.inflection import base_form

_LISTED = {
    "DET": "a an the both each every some another this that these those all no any",
    "PRON": "he she they it him them his her their its himself herself themselves itself who someone somebody "
    "something anything nobody",
    "ADP": "to with in on at of from by for into onto over under around across through toward towards behind "
    "above below up down off out about along against like near between without",
    "CCONJ": "and or but",
    "SCONJ": "while as before after until if when because",
    "AUX": "is are was were be been being can",
    "PART": "not",
    "NUM": "one two three four five six seven eight nine ten eleven twelve",
    "ADV": "forward forwards backward backwards sideways twice once then again still away ahead forth together "
    "clockwise counterclockwise very fast there here apart also",
    "ADJ": "full upper lower other small large big little few several slow quick high low long short wide straight "
    "same opposite first second",
    "NOUN": "belly ceiling",
}
_TAGS = {word: tag for tag, words in _LISTED.items() for word in words.split()}
_VERBS = (
    "move travel hold keep put lift lower step jog hop spin stop start begin go come take make use stretch shake nod "
    "lean look point touch place stumble fall get march limp swim return pace balance rotate extend grab drop toss "
    "play perform try stay continue hit rub scratch shuffle slide stomp sway leap pause rise bow salute open close "
    "lie do have"
)
_SIDES = ("left", "right", "back")
_POSSESSIVES = ("his", "her", "their", "its")


def tagged(sentence: str, verbs: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Words and tags, split as in HumanML3D: hyphens are removed and only words of letters kept. `verbs` adds verbs."""
    words = [word for word in re.findall(r"\w+", re.sub(r"-|['\u2019]s\b", "", sentence.lower())) if word.isalpha()]
    known, done = {*_VERBS.split(), *map(base_form, verbs)}, list[tuple[str, str]]()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        tag = _tag(word, done, following, known)
        done.append((base_form(word, tag) if tag in ("NOUN", "VERB") else word, tag))
    return done


def _tag(word: str, done: list[tuple[str, str]], following: str, verbs: set[str]) -> str:
    previous, before = done[-1] if done else ("", "")
    in_noun_phrase = before in ("DET", "ADJ", "NUM") or previous in _POSSESSIVES
    if word in _SIDES:
        if not in_noun_phrase and before != "ADP":
            return "ADV"
        return "ADJ" if following and following not in _TAGS and not following.endswith("ly") else "NOUN"
    if word == "to" and following in verbs:
        return "PART"
    if word in _TAGS:
        return _TAGS[word]
    if word.endswith("ly") and len(word) > 4:
        return "ADV"
    if in_noun_phrase or (before == "ADP" and not word.endswith("ing")):
        return "NOUN"
    has_verb = any(tag == "VERB" for _, tag in done)
    if base_form(word) in verbs:
        return "NOUN" if has_verb and before in ("VERB", "NOUN") and not word.endswith(("ing", "s")) else "VERB"
    return "VERB" if not has_verb and before in ("NOUN", "PRON") and word.endswith("s") else "NOUN"

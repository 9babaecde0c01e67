"""The base form of a verb that no list need hold."""

import re

from kinescribe.inflection import IRREGULAR
from kinescribe.motion.captioning.phrases import action_at

_OTHER_FORMS = {"does": "do", "did": "do", "done": "do", "goes": "go", "went": "go", "has": "have", "made": "make"}
_OTHER_FORMS |= {"shook": "shake", "gave": "give", "fell": "fall", "held": "hold", "slid": "slide", "dug": "dig"}
_OTHER_FORMS |= {"tennis": "tennis"}  # no plural
# What is left of a verb that ends in a silent e: salut(ing), juggl(ing), div(ing), dodg(ing), pos(ing), skat(ing).
_SILENT_E = re.compile(
    r"([^aeiou](at|ut|ud|id|od|ad|ir|ur|ar|in|ap|ok|ak|ik)|[cvu]|[^aeiourlw]l|[dr]g|(lu|cri|hi|cha)ng|[^s]s|[^zt]z|ett|tipto|[aeo]ath)$"
    r"|^[^aeiou]*[aeiou][^aeiouwxy]$"
)


def is_inflected(word: str) -> bool:
    return base_form(word) != word


def base_form(word: str) -> str:
    if word in IRREGULAR or word in _OTHER_FORMS:
        return IRREGULAR.get(word) or _OTHER_FORMS[word]
    if ending := re.fullmatch(r"(.*[aeiouy].*)(ing|(?<!e)ed)", word):
        return _restored(ending[1], ending[2], word)
    if word.endswith("ies") and len(word) > 4 and not word.endswith("boogies"):
        return word[:-3] + "y"
    if re.search(r"(ss|sh|ch|x|zz|tz|[^t]o)es$", word):
        return word[:-2]
    return word[:-1] if re.search(r"..[^su]s$", word) else word


def _restored(root: str, ending: str, word: str) -> str:
    if (listed := action_at([word], 0)) and " " not in listed:
        return listed
    if re.fullmatch(r".[iy]", root) and root != "ey":  # tying, tied
        return root[0] + "ie"
    if root.endswith("i") and ending == "ed":
        return root[:-1] + "y"
    if re.search(r"[aeiou]([bdgkmnprtv])\1$", root) and len(root) > 3 and not root.endswith(("uett", "butt")):
        return root[:-1]
    return root + "e" if _SILENT_E.search(root) else root

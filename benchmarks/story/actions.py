"""Whether a draft names the action of a labelled clip, by a movement cue's action or else in a sentence's words."""

import re

from benchmarks.video.clips import Clip
from kinescribe import Description
from kinescribe.english.inflection import stem

_LIGHT = ("do", "play", "use", "ride", "hold", "handle", "swing")
"""With these verbs, it is the label's last word that must be said."""
_OTHER_WORDS = {
    "apply make-up": "make-up|makeup|eyeshadow|lipstick",
    "arm wrestle": "arm-wrestl",
    "bench press": "bench press",
    "cut food": r"\b(cut|slice|chop)",
    "fight": r"\b(fight|punch|kick|wrestle|box)",
    "play an instrument": r"\bplays? (an?|the) ",
    "play the piano": r"plays? .*(piano|keyboard)",
    "shoot a bow": r"\b(bow|arrow)",
    "sit down": r"sits? down",
    "stand up": r"(stand|get)s? up",
    "swing a golf club": "golf",
    "talk on the phone": r"talks? .*phone",
}


def is_named(clip: Clip, draft: Description) -> bool:
    return any(
        clip.is_main(cue.action) or (not cue.action and _says(cue.text.lower(), clip.label)) for cue in draft.cues
    )


def _says(sentence: str, label: str) -> bool:
    if label in _OTHER_WORDS:
        return bool(re.search(_OTHER_WORDS[label], sentence))
    verb, *rest = label.split()
    return stem(rest[-1] if verb in _LIGHT else verb) in map(stem, re.findall(r"[\w-]+", sentence))

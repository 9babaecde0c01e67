"""HumanML3D's text files: `sentence#word/TAG word/TAG#from#to`."""

from kinescribe.description import Cue, Description, Source
from kinescribe.english.tagging import tagged
from kinescribe.export.common.options import Options
from kinescribe.export.common.text import one_line, worded_cues
from kinescribe.export.common.times import seen
from kinescribe.motion.actions import ACTIONS

_STEP = 0.1
"""Seconds. Actions are timed no more finely than this."""


def to_humanml3d(description: Description, _: Options) -> str:
    lines = []
    for cue in sorted(worded_cues(description), key=seen):
        # The format has no escapes, and its readers split at every "#".
        sentence = one_line(cue.text).replace("#", "\N{FULLWIDTH NUMBER SIGN}")
        tokens = " ".join(f"{word}/{tag}" for word, tag in tagged(sentence, _verbs(cue.action))) or "unk/OTHER"
        start, end = (0, 0) if _is_whole_take(cue, description.source) else seen(cue)
        lines.append(f"{sentence}#{tokens}#{start / 1000}#{end / 1000}\n")
    return "".join(lines)


def _verbs(action: str | None) -> list[str]:
    """The verbs of the bundled actions, and of the cue's own action, which a user may have taught."""
    phrases = [action or "", *(one.phrase for one in ACTIONS.values())]
    return [phrase.lower().partition(" ")[0] for phrase in phrases]


def _is_whole_take(cue: Cue, source: Source) -> bool:
    """Whether a cue spans the take, and so gets the times 0 and 0. Loaders cut any other out as a clip of its own."""
    return not source.stretch and cue.start < _STEP and cue.end > source.duration - _STEP

"""HumanML3D's text files: `sentence#word/TAG word/TAG#from#to`."""

from kinescribe.description import Description
from kinescribe.export.options import Options
from kinescribe.export.tagging import tagged
from kinescribe.export.text import one_line, worded_cues
from kinescribe.export.times import seen


def to_humanml3d(description: Description, _: Options) -> str:
    lines = []
    for cue in sorted(worded_cues(description), key=seen):
        # The format has no escapes, and its readers split at every "#".
        sentence = one_line(cue.text).replace("#", "\N{FULLWIDTH NUMBER SIGN}")
        tokens = " ".join(f"{word}/{tag}" for word, tag in tagged(sentence, cue.action)) or "unk/OTHER"
        start, end = seen(cue)
        lines.append(f"{sentence}#{tokens}#{start / 1000}#{end / 1000}\n")
    return "".join(lines)

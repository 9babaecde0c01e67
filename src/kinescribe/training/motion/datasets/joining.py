"""One sentence from the sentences of a take's stretches."""

import re
from collections.abc import Sequence

_SUBJECT = re.compile(
    r"((an?|the|this) (person|human|man|woman|figure|character|performer|actor|dancer)|some(one|body)|s?he) "
    r"(?=(\w+ly )?\w+s\b)",
    re.IGNORECASE,
)
_THEN = re.compile(r"(and )?(then|next|finally),? ", re.IGNORECASE)


def joined(stretches: Sequence[tuple[float, float, str]]) -> str:
    """From (start, end, sentence), in order: "A person walks then waves"."""
    _, reached, text = stretches[0]
    for start, end, sentence in stretches[1:]:
        for opening in (_THEN, _SUBJECT):
            sentence = sentence[found.end() :] if (found := opening.match(sentence)) else sentence
        link = "and meanwhile" if reached > (start + end) / 2 else "then"
        text, reached = f"{text.rstrip('.!;, ')} {link} {sentence[:1].lower()}{sentence[1:]}", max(reached, end)
    return text

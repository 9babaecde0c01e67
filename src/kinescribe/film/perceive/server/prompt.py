"""What a large model is told about one stretch: its frames, who is where, the dialogue, and how much can be said."""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np

from kinescribe.film.media.boxes import at_most, centres
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.speech.scheduler import EARLY, LATE, Scheduler

INSTRUCTIONS = """\
You write audio description for blind viewers. You get frames of one shot, in order. Say what happens, in the present \
tense, and only what the frames show. Don't repeat what was said before or can be heard. If nothing is worth saying, \
give no events.

People have ids, drawn above their heads. Refer to them only in "who" and "other", and never by a name, a gender or an \
age. Answer with JSON alone:
{"place": "<preposition and place>", "events": [{"who": ["<id>"], "subject": "<noun with its article>", \
"verb": "<base form>", "object": "<words>", "preposition": "<word>", "other": "<id>", "confidence": 0.5}]}

"place" is empty unless the place is new. For anything without an id, leave "who" empty and give "subject". "object" \
is all that follows the verb, up to any other person, and "preposition" leads to that person. "confidence" is your \
own, from 0 to 1. Leave unused fields empty."""
"""It holds no example, because a weak model reports the example as what it saw."""
_PIXELS, _GREEN = 768 * 432, (0, 255, 0)
_WORDS_A_SECOND, _FEWEST_WORDS, _MOST_WORDS = 3.0, 6, 24
_DIALOGUE_AROUND, _LONGEST_DIALOGUE = 6.0, 600


def briefing(excerpt: Excerpt, stretch: Stretch, ids: Mapping[str, int], before: Sequence[str]) -> str:
    """As JSON, so that no line of dialogue can pass for an instruction."""
    start, end = stretch.start - _DIALOGUE_AROUND, stretch.end + _DIALOGUE_AROUND
    lines = [line.text for line in excerpt.dialogue if line.text and line.start < end and start < line.end]
    gaps = Scheduler(excerpt.speech, excerpt.analysis.duration).room(stretch.start - EARLY, stretch.end + LATE)
    longest = max((last - max(first, stretch.start - EARLY) for first, last in gaps), default=0)
    return json.dumps(
        {
            "seconds": round(stretch.end - stretch.start, 1),
            "people": {name: _where(stretch, track) for name, track in ids.items()},
            "dialogue": " ".join(lines)[:_LONGEST_DIALOGUE],
            "said before": list(before),
            "most words": int(
                np.clip(_WORDS_A_SECOND * min(longest, stretch.end - stretch.start + 1), _FEWEST_WORDS, _MOST_WORDS)
            ),
        },
        ensure_ascii=False,
    )


def _where(stretch: Stretch, track: int) -> str:
    places = [
        ("left", "middle", "right")[min(int(3 * x), 2)] for x in centres(stretch.subjects[track].boxes[[0, -1]])[:, 0]
    ]
    return " to ".join(dict.fromkeys(places))


def messages(
    excerpt: Excerpt, stretch: Stretch, ids: Mapping[str, int], times: Sequence[float], text: str
) -> list[dict[str, Any]]:
    frames = [{"type": "image_url", "image_url": {"url": _marked(excerpt, stretch, ids, time)}} for time in times]
    return [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": [*frames, {"type": "text", "text": text}]},
    ]


def _marked(excerpt: Excerpt, stretch: Stretch, ids: Mapping[str, int], time: float) -> str:
    """A still with each person's id above their head, as a data address."""
    picture = cv2.cvtColor(at_most(excerpt.analysis.stills.at(time), _PIXELS), cv2.COLOR_RGB2BGR)
    for name, track in ids.items():
        if (box := stretch.subjects[track].box_near(time)) is not None:
            left, top, right, bottom = (box * np.tile(picture.shape[1::-1], 2)).astype(int).tolist()
            cv2.rectangle(picture, (left, top), (right, bottom), _GREEN)
            cv2.rectangle(picture, (left, max(top - 18, 0)), (left + 12 * len(name) + 2, max(top, 18)), _GREEN, -1)
            cv2.putText(picture, name, (left + 1, max(top, 18) - 5), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1)
    return f"data:image/jpeg;base64,{base64.b64encode(cv2.imencode('.jpg', picture)[1].tobytes()).decode()}"

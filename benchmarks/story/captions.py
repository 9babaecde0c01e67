"""The captioned clips, their split by source video, and the action that each one's twenty human captions agree on.

That action is the verb that most captions use, or any that two thirds as many do, if at least five captions use it.
Verbs that say only that something is there don't count, and a clip with no other is left out. "Play" must also have
the right thing played.
"""

import csv
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lemminflect import getAllLemmas

from kinescribe.english.lexicon import ARTICLES, PREPOSITIONS, words

_EMPTY = words(
    "be have do get go show see appear wear dress feature display stand sit look watch seem try use give take make"
    " come clip video man people group picture scene film movie cartoon black stage front camera news star name call"
)
_ALIKE = [
    "talk speak discuss explain interview converse chat tell say describe ask answer report address narrate argue",
    "sing rap perform",
    "fight wrestle attack battle punch box hit",
    "cook prepare stir fry mix",
    "cut chop slice",
    "hug embrace",
    "run jog chase",
    "drive steer",
    "walk stroll",
    "cry weep",
    "shout yell scream",
    "exercise work-out",
    "put apply",
]
_FIRST_OF = {verb: group.split()[0] for group in _ALIKE for verb in group.split()}
_FEWEST = 5


@dataclass(frozen=True)
class Captioned:
    path: Path
    part: str
    captions: tuple[str, ...]

    @cached_property
    def verbs(self) -> Counter[str]:
        """How many captions use each verb. One that none uses with -ing is a noun, such as "guys"."""
        counts = Counter(verb for caption in self.captions for verb in verbs_in(caption))
        ongoing = {base for caption in self.captions for base in verbs_in(" ".join(re.findall(r"\w+ing\b", caption)))}
        return Counter({verb: count for verb, count in counts.items() if verb in ongoing})

    @cached_property
    def agreed(self) -> set[str]:
        counts = {verb: count for verb, count in self.verbs.items() if verb not in _EMPTY}
        least = max(_FEWEST, 2 / 3 * max(counts.values(), default=0))
        return {verb for verb, count in counts.items() if count >= least}

    def is_told_by(self, sentence: str) -> bool:
        shared = verbs_in(sentence, " and " in sentence) & self.agreed
        if shared != {"play"}:
            return bool(shared)
        played = set(re.findall(r"\w+", sentence.lower().partition("play")[2])[1:]) - ARTICLES - PREPOSITIONS
        return sum(bool(played & set(caption.split())) for caption in self.captions) >= _FEWEST


def verbs_in(sentence: str, is_plural: bool = False) -> set[str]:
    """The verbs that end in -s or -ing, or follow a plural. A word after an article or a preposition is no verb."""
    found, tokens = set(), re.findall(r"[a-z]+", sentence.lower())
    for before, word in zip(["", *tokens], tokens, strict=False):
        is_placed = word.endswith(("s", "ing")) or before in ("men", "women", "people", "they") or before.endswith("s")
        if (is_placed or is_plural) and before not in ARTICLES | PREPOSITIONS:
            found |= {_FIRST_OF.get(verb, verb) for verb in getAllLemmas(word, "VERB").get("VERB", ())[:1]}
    return found


def captioned_in(data: Path) -> Iterator[Captioned]:
    captions = defaultdict(list)
    with (data / "captions" / "captions.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            captions[row["video_id"]].append(row["caption"])
    with (data / "captions" / "clips.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            part = "calibration" if hashlib.sha256(row["source_url"].encode()).digest()[0] % 2 else "test"
            yield Captioned(
                data / "captions" / "clips" / f"{row['video_id']}.mp4", part, tuple(captions[row["video_id"]])
            )

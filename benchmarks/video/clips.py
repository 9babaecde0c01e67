"""The labelled clips, their split by group, and what is true of each."""

import csv
import hashlib
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kinescribe.motion.actions import broader_than, kinds_of

PARTS = ("calibration", "test", "known")
_ACTIONS = """bend over:bend, circle the arms:circle arms, clap:clap, crawl:crawl, curl a weight:curl arms, dance:dance,
do burpees:burpee, do glute bridges:bridge, do jumping jacks:jumping jacks, do mountain climbers:mountain climber,
do pull-ups:pull up, do push-ups:push up, do sit-ups:sit up, drink:drink, drive:drive, fall:fall, fight:attack,
hold a plank:plank, hug:hug, jump:jump, kick:kick, lunge:lunge, pick up:pick up, point:point,
press a weight overhead:shoulder press, punch:punch, push:push, raise the arms:raise hand, raise the legs:leg raise,
row a boat:row, run:run, run in place:run, shake hands:shake hands, shoot a bow:draw bow, sit down:sit down,
squat:squat, stand up:stand up, swing a golf club:swing club, swipe:swipe, talk on the phone:phone, throw:throw,
turn around:turn, twist the torso:twist, type:type, walk:walk, wave:wave"""
ACTION_OF = dict(pair.strip().split(":") for pair in _ACTIONS.split(","))
"""The set's labels that are in the vocabulary."""


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    group: str
    is_whole: bool
    count: int | None

    @property
    def part(self) -> str:
        """UT-Interaction's actors recur, so it is all on one side. The motion model knows UTD-MHAD's performers."""
        if self.group.startswith("utd_"):
            return "known"
        is_odd = hashlib.sha256(self.group.encode()).digest()[0] % 2
        return "calibration" if self.group.startswith("ut_") or is_odd else "test"

    def is_main(self, action: str | None) -> bool:
        return self.label in ACTION_OF and action in kinds_of(ACTION_OF[self.label])

    def shows(self, action: str) -> bool | None:
        """Whether anybody does that, by the label or else by a model's reading of the frames. None if unjudged."""
        if self.is_main(action) or action in broader_than(ACTION_OF.get(self.label, "")):
            return True
        return verdict_on(self.path, action)

    @property
    def is_alone(self) -> bool:
        """Whether it shows one person and nobody else, even in the background, by a model's reading."""
        return not (self.group.startswith("ut_") or self.label == "fight" or verdict_on(self.path, "several people"))


def clips_in(data: Path, scratch: Path) -> Iterator[Clip]:
    with tarfile.open(data / "actions" / "clips.tar") as archive:
        archive.extractall(scratch, filter="data")
    with (data / "actions" / "labels.csv").open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            count = int(row["count"]) if row["count"] else None
            yield Clip(scratch / row["file"], row["action"], row["group"], row["whole_body"] == "yes", count)


def verdict_on(film: Path, claim: str) -> bool | None:
    return _verdicts().get((film.name, claim))


@cache
def _verdicts() -> dict[tuple[str, str], bool]:
    with Path(__file__).with_name("verdicts.csv").open(newline="", encoding="utf-8") as file:
        return {(row["file"], row["claim"]): row["true"] == "yes" for row in csv.DictReader(file)}

"""Print how marker takes are described with their labels hidden. Tune with `--split validation` only.

A take passes if it gets the same set of named actions as with its labels, postures included. A refusal is a miss. The
thresholds were tuned on CMU's two C3D samples, but all four real files were looked at while the search was designed.
"""

import argparse
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import kinescribe
from benchmarks.common import Result, mean_over_groups, print_table, share
from benchmarks.markers.suits import Tracks, unlabelled
from benchmarks.markers.takes import MarkerTake, generated, real_cuts
from benchmarks.markers.things import THINGS, markers_on
from kinescribe import Cue
from kinescribe.motion.actions import OTHER
from kinescribe.motion.kinematics.joints import FPS

_OF_EACH_THING = 20
_OPPOSITES = ({"left", "right"}, {"forward", "backward"})


@dataclass(frozen=True)
class Outcome:
    group: str
    labelled: list[Cue]
    hidden: list[Cue]
    """Empty if it was refused."""
    seconds: float

    @property
    def missed(self) -> set[str]:
        return _actions(self.labelled) - _actions(self.hidden)

    @property
    def false(self) -> set[str]:
        return _actions(self.hidden) - _actions(self.labelled)

    @property
    def is_same(self) -> bool:
        return bool(self.hidden) and not self.missed and not self.false

    def sides_agree(self) -> list[bool]:
        """For each side, direction and turn that both give, for one action at one time."""
        pairs = [
            {_ways(one).get(fact), _ways(other).get(fact)}
            for one in self.labelled
            for other in self.hidden
            if one.action == other.action and min(one.end, other.end) > max(one.start, other.start)
            for fact in _ways(one)
        ]
        return [len(pair) == 1 for pair in pairs if any(pair <= opposites for opposites in _OPPOSITES)]


def _actions(cues: list[Cue]) -> set[str]:
    return {cue.action for cue in cues if cue.action != OTHER}


def _ways(cue: Cue) -> dict[str, str]:
    ways = {fact: cue.facts[fact] for fact in ("side", "direction") if fact in cue.facts}
    return ways | ({"turn": "left" if cue.facts["turn"] > 0 else "right"} if "turn" in cue.facts else {})


def described(tracks: Tracks, fps: float) -> list[Cue]:
    """By way of a TRC file, as a user's would be. Nothing, if it is refused."""
    points = np.concatenate([*tracks.values()], axis=1)
    header = f"DataRate\tUnits\n{fps}\tmm\nFrame#\tTime\t" + "\t\t\t".join(tracks)
    with tempfile.TemporaryDirectory() as folder:
        path, frames = Path(folder, "take.trc"), np.arange(len(points))
        np.savetxt(path, np.column_stack([frames + 1, frames / fps, points]), "%.3f", "\t", header=header, comments="")
        try:
            return kinescribe.describe(path).cues
        except kinescribe.SkeletonError:
            return []


def compare(takes: Iterable[MarkerTake]) -> list[Outcome]:
    outcomes = []
    for number, take in enumerate(takes):
        labelled, started = described(take.tracks, take.fps), time.process_time()
        hidden = described(unlabelled(take.tracks, np.random.default_rng(number)), take.fps)
        outcomes.append(Outcome(take.group, labelled, hidden, time.process_time() - started))
    return [outcome for outcome in outcomes if outcome.labelled]


def score(what: str, outcomes: list[Outcome], target: float | None) -> list[Result]:
    groups = mean_over_groups((one.group, one.is_same) for one in outcomes)[1]
    read = [one for one in outcomes if one.hidden]
    missed, false = sorted(a for one in read for a in one.missed), sorted(a for one in read for a in one.false)
    actions, sides = sum(len(_actions(one.labelled)) for one in read), [a for one in read for a in one.sides_agree()]
    seconds = [one.seconds for one in outcomes]
    return [
        Result(f"{what}: the same actions", share(one.is_same for one in outcomes), target, groups),
        Result("Refused", 1 - len(read) / len(outcomes), None, f"{len(outcomes) - len(read)} of {len(outcomes)}"),
        Result("Missed actions", len(missed) / actions, None, f"{len(missed)} of {actions}: {', '.join(missed)}"),
        Result("False actions", len(false) / actions, None, f"{len(false)}: {', '.join(false)}"),
        Result("Wrong sides and directions", 1 - share(sides), None, f"{sides.count(False)} of {len(sides)}"),
        Result("Processor seconds: median", float(np.median(seconds)), None, f"at most {max(seconds):.1f}"),
    ]


def score_things(split: str) -> Result:
    refusals = [
        (thing, not described(markers_on(thing, np.random.default_rng([split == "test", 1, number])), FPS))
        for thing in THINGS
        for number in range(_OF_EACH_THING)
    ]
    refused, groups = mean_over_groups(refusals)
    return Result("Things that are no person: refused", refused, None, groups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    options = parser.parse_args()
    real = score("Real cuts", compare(real_cuts(options.data, options.split)), 0.9)
    made = score("Generated sets", compare(generated(options.data, options.split)), None)
    print_table([*real, *made, score_things(options.split)])


if __name__ == "__main__":
    main()

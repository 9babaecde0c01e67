"""Teach the held-out model one move at a time from ten examples, and print what it gains and loses.

A move is found alone if it is the take's main action. A false alarm is any cue of the move in another take of the test
performers or the unseen studios. The settings were tuned on other moves, against the validation performers.
`--without-memory` shows what the memory is for: without it, false alarms rise and the old actions suffer.

"Swings a sword" is taught from ten game clips, with and without half of the library's other clips as counter-examples.
False alarms are counted on the other half. The model that is taught has trained on that library.
"""

import argparse
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from rich.console import Console

from benchmarks import single_takes
from benchmarks.common import Described, main_cue, mean_over_groups
from benchmarks.teaching_moves import EXAMPLES, Move, moves_of
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.describe import describe_body
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.model.networks import Model
from kinescribe.motion.text.timed import Timed
from kinescribe.scoring.timing import overlap
from kinescribe.training.motion.datasets.own.row import Row
from kinescribe.training.motion.examples.clips import Clip, joined
from kinescribe.training.motion.labels.classes import action_of_take
from kinescribe.training.motion.labels.games import GameClip, read_games
from kinescribe.training.motion.labels.sources import TRAINING_SETS, Recording, read_set
from kinescribe.training.motion.labels.splits import split_of
from kinescribe.training.motion.memory import Memory
from kinescribe.training.motion.teaching.learning import STEPS, learn
from kinescribe.training.motion.teaching.model_file import ModelFile
from kinescribe.training.motion.teaching.planning import plan_moves
from kinescribe.training.motion.teaching.traits import moving_part

_BLEND = 8
_SWINGS = {"slash", "chop", "stab", "spin attack"}
_THINNING = 10  # of Bandai Namco's second set, which has hundreds of takes an action
_COLUMNS = (
    "Move",
    "Kind",
    "Found alone",
    "Found in a longer take",
    "False alarms",
    "Old actions, before",
    "After",
    "Median confidence: found; false",
    "CPU seconds",
)


@dataclass
class _Tally:
    alone: list[bool] = field(default_factory=list)
    within: list[bool] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list)
    after: list[Described] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def other_takes(recordings: Sequence[Recording], split: str) -> list[Recording]:
    def is_wanted(take: Recording) -> bool:
        if take.source in TRAINING_SETS:
            return split_of(take) == split
        return single_takes.is_tuning_take(take.name, take.subject) == (split == "validation")

    takes = sorted(filter(is_wanted, recordings), key=lambda take: (take.source, take.name))
    return [take for at, take in enumerate(takes) if "dataset-2" not in take.name or at % _THINNING == 0]


def old_action(take: Recording, unvalidated: Sequence[str]) -> str | None:
    if take.source in TRAINING_SETS:
        return action if (action := action_of_take(take)) in ACTIONS and action not in unvalidated else None
    return action if (action := single_takes.unseen_action(take.label)) in ACTIONS else None


def old_accuracy(takes: Sequence[Described], unvalidated: Sequence[str]) -> float:
    pairs = [(old_action(take.recording, unvalidated), main_cue(take.cues).action) for take in takes]
    return mean_over_groups((action, single_takes.is_unseen_action(said, action)) for action, said in pairs if action)[
        0
    ]


def is_found_within(body: Body, neighbours: Sequence[Body], name: str, model: Model) -> bool:
    """Whether, between two other takes, a cue has the move's name and time (IoU 0.5)."""
    first, own, last = (
        Clip.of(one.positions, np.zeros((len(one.positions), 2), int)) for one in (neighbours[0], body, neighbours[1])
    )
    positions = joined(joined(first, own, _BLEND), last, _BLEND).positions()
    wanted = Timed(name, *((len(first) + _BLEND + frame) / FPS for frame in moving_part(body.positions)))
    cues = describe_body(Body(positions, body.leg_metres, [], []), model)
    found = [Timed(name, cue.start, cue.end) for cue in cues if cue.action == name]
    return any(overlap(one, wanted) >= 0.5 * (one.seconds + wanted.seconds - overlap(one, wanted)) for one in found)


def taught(move: Move, examples: list[Body], model_file: ModelFile, others: Sequence[Body] = ()) -> tuple[Model, str]:
    """The model, and its name for the move."""
    bodies = examples + move.plain_walks
    sentences = [move.sentence] * len(examples) + ["A person walks."] * len(move.plain_walks)
    rows = [Row(Path(str(at)), text, f"take {at}") for at, text in enumerate(sentences)]
    moves, _ = plan_moves(rows, lambda row: bodies[int(row.file.name)], model_file.model())
    return learn(model_file, moves, "taught", STEPS, Console(quiet=True), others).model(), moves[0].action.name


def row_of(move: Move, model_file: ModelFile, before: Sequence[Described]) -> list[str]:
    before = [take for take in before if not move.may_show_it(take.recording)]
    before = [take for take in before if all(take.recording.body is not body for body in move.plain_walks)]
    brief = [take.recording.body for take in before if len(take.recording.body.positions) < 6 * FPS]
    random, tally = np.random.default_rng(0), _Tally()
    for number, (examples, tests) in enumerate(move.rounds):
        began = time.process_time()
        model, name = taught(move, examples, model_file)
        tally.seconds.append(time.process_time() - began)
        for body in tests:
            cue = main_cue(describe_body(body, model))
            tally.alone.append(cue.action == name)
            tally.confidences += [cue.confidence] * (cue.action == name)
            tally.within.append(is_found_within(body, [brief[at] for at in random.choice(len(brief), 2)], name, model))
        own = before[number :: len(move.rounds)]
        tally.after += [Described(take.recording, describe_body(take.recording.body, model)) for take in own]
    alarms = [
        max(sure) for take in tally.after if (sure := [cue.confidence for cue in take.cues if cue.action == name])
    ]
    return [
        name,
        move.kind,
        *(f"{sum(verdicts)} of {len(verdicts)}" for verdicts in (tally.alone, tally.within)),
        f"{len(alarms)} of {len(before)}",
        *(f"{old_accuracy(takes, model_file.settings.unvalidated):.3f}" for takes in (before, tally.after)),
        "; ".join(f"{np.median(values):.2f}" if values else "none" for values in (tally.confidences, alarms)),
        f"{np.mean(tally.seconds):.0f}",
    ]


def print_results(recordings: Sequence[Recording], model_file: ModelFile, split: str) -> None:
    model = model_file.model()
    before = [Described(take, describe_body(take.body, model)) for take in other_takes(recordings, split)]
    print(f"| {' | '.join(_COLUMNS)} |\n{'|---' * len(_COLUMNS)}|")
    for move in moves_of(split, recordings):
        print(f"| {' | '.join(row_of(move, model_file, before))} |", flush=True)


def print_sword(games: Sequence[GameClip], model_file: ModelFile) -> None:
    swings = [clip.body for clip in games if clip.actions[0] == "slash" and len(clip.body.positions) > 0.8 * FPS]
    others = [clip.body for clip in games if _SWINGS.isdisjoint(clip.actions) and clip.body.seen == "whole"]
    examples = swings[:: len(swings) // EXAMPLES][:EXAMPLES]
    tests = [body for body in swings if all(body is not example for example in examples)]
    for kind, against in (("game clips", []), ("the same, with counter-examples", others[::2])):
        model, name = taught(Move("A person swings a sword.", kind, []), examples, model_file, against)
        found, alarms = (
            f"{sum(any(cue.action == name for cue in describe_body(body, model)) for body in own)} of {len(own)}"
            for own in (tests, others[1::2])
        )
        print(f"| {name} | {kind} | {found} | | {alarms} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--held-out-model", type=Path, default=Path(__file__).with_name("held-out.model"))
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--without-memory", action="store_true", help="as for a model that was stored without one")
    options = parser.parse_args()
    model_file = ModelFile.read(options.held_out_model)
    sources = (*TRAINING_SETS, *single_takes.UNSEEN_STUDIOS)
    recordings = [take for source in sources for take in read_set(options.data, source)]
    model_file = replace(model_file, memory=Memory.empty()) if options.without_memory else model_file
    print_results(recordings, model_file, options.split)
    print_sword(list(read_games(options.data / "games")), model_file)


if __name__ == "__main__":
    main()

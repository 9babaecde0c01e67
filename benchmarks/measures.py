"""Sides and counts, on real takes whose labels fix them."""

import re
from dataclasses import replace

import numpy as np

from benchmarks.common import Described, Result, main_cue, mean_over_groups, share
from benchmarks.single_takes import UNSEEN_STUDIOS, unseen_action
from kinescribe.motion.actions import ACTIONS
from kinescribe.motion.describe import describe_body
from kinescribe.motion.model.networks import Model
from kinescribe.training.motion.examples.clips import Clip, joined
from kinescribe.training.motion.labels.classes import action_of_take

# Classes that their publishers define as one repetition.
_ONE_REPETITION = r"squat.*|hop on both legs|front kick.*|rotate both arms.*|elbow to knee.*|forward lunge.*"
_SIDE_WORDS = {
    "left": r"left (hand|leg|foot)",
    "right": r"right (hand|arm)",
    "both": r"two hand|two arms|both (hands|arms)",
}


def sides(takes: list[Described]) -> list[Result]:
    """Over takes whose label names a side and whose action was found. Saying no side counts as a miss."""
    said = []
    for take in takes:
        label = take.recording.label
        action = unseen_action(label) if take.recording.source in UNSEEN_STUDIOS else action_of_take(take.recording)
        side = next((side for side, pattern in _SIDE_WORDS.items() if re.search(pattern, label)), None)
        cue = main_cue(take.cues)
        if side and cue.action == action and ACTIONS[action].part:
            said.append((take.recording.source in UNSEEN_STUDIOS, side, cue.facts.get("side")))
    results = []
    for name, studio in (("Side, held-out performers", False), ("Side, unseen studios", True)):
        own = [(side, ours) for unseen, side, ours in said if unseen == studio]
        detail = f"{len(own)} takes, {sum(ours is None for _, ours in own)} with no side given"
        results.append(Result(name, share(side == ours for side, ours in own), 0.98, detail))
    return results


def counts(takes: list[Described], model: Model) -> list[Result]:
    """One repetition is pasted onto itself 1 to 8 times, at a slightly new tempo each time.

    That is easier than a real series, whose repetitions differ. None of the sets labels such a series with its count.
    """
    random = np.random.default_rng(0)
    verdicts, withheld = [], 0
    for take in takes:
        if not re.fullmatch(_ONE_REPETITION, take.recording.label):
            continue
        action, body = action_of_take(take.recording), take.recording.body
        once = Clip.of(body.positions, np.zeros((len(body.positions), 2), int))
        for count in range(1, 9):
            clip, *rest = (once.cut(0, len(once), random.uniform(0.9, 1.1)) for _ in range(count))
            for repetition in rest:
                clip = joined(clip, repetition, blend=3)
            cue = main_cue(describe_body(replace(body, positions=clip.positions()), model))
            verdicts.append((action, (cue.action, cue.facts.get("count")) == (action, count)))
            withheld += "count" not in cue.facts
    detail = f"{len(verdicts)} pasted takes, {withheld} with no count given; {mean_over_groups(verdicts)[1]}"
    what = "Exact count, of one repetition pasted onto itself 1 to 8 times"
    return [Result(what, share(right for _, right in verdicts), 0.9, detail)]

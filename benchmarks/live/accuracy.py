"""How soon the words come, and how often they are wrong.

The delay runs from an action's labelled start to the frame that let its verb be said. A word is wrong if the frame
labels don't allow its action for half of its cue; postures and `other` aren't scored. Early verbs that proved wrong
count against the segment F1.
"""

from collections.abc import Callable

import numpy as np

from benchmarks import continuous
from benchmarks.common import Described, Result, main_cue, share
from benchmarks.live.replays import Replayed
from benchmarks.single_takes import is_unseen_action, unseen_action
from kinescribe import Cue
from kinescribe.motion.actions import ACTIONS, OTHER, POSTURE_NAMES
from kinescribe.motion.kinematics.joints import FPS
from kinescribe.motion.text.timed import Timed
from kinescribe.scoring.timing import overlap, segment_f1
from kinescribe.training.motion.calibration import is_right
from kinescribe.training.motion.labels.classes import action_of_take
from kinescribe.training.motion.labels.frame_labels import frame_labels
from kinescribe.training.motion.labels.label_sets import allowed, track_of

Judge = Callable[[Replayed, Cue], bool | None]


def _named(cues: list[Cue]) -> list[Cue]:
    return [cue for cue in cues if cue.action not in (OTHER, *POSTURE_NAMES)]


def _timed(cue: Cue) -> Timed:
    return Timed(cue.action, cue.start, cue.end)


def _labelled(take: Replayed) -> list[Timed]:
    """The publisher's segments; for a single take, the frames that its label surely covers."""
    if take.recording.segments:
        return [one for one in continuous.references(Described(take.recording, [])) if one.action in ACTIONS]
    action = action_of_take(take.recording)
    if action not in ACTIONS or action in POSTURE_NAMES:
        return []
    frames = np.flatnonzero(frame_labels(take.recording)[:, track_of(action)] == allowed(track_of(action), action))
    return [Timed(action, frames[0] / FPS, (frames[-1] + 1) / FPS)] if len(frames) else []


def delay(name: str, takes: list[Replayed]) -> Result:
    """An action that is never named takes for ever."""
    delays = np.array(
        [
            min(
                (
                    max(take.words_of(cue)[0].time - label.start, 0)
                    for cue in take.cues
                    if cue.action == label.action and overlap(_timed(cue), label) > 0
                ),
                default=np.inf,
            )
            for take in takes
            for label in _labelled(take)
        ]
    )
    said = delays[np.isfinite(delays)]
    detail = (
        f"{len(said)} of {len(delays)} actions named; 9 in 10 of those within {np.quantile(said, 0.9):.2f}; "
        f"median with the unnamed as never {np.quantile(delays, 0.5, method='higher'):.2f}"
    )
    return Result(f"{name}: median seconds to the action word (1 or less)", float(np.median(said)), None, detail)


def segments(takes: list[Replayed], trim: bool) -> Result:
    def f1(cues_of: Callable[[Replayed], list[Cue]]) -> float:
        described = [Described(take.recording, cues_of(take)) for take in takes]
        labels = [continuous.references(take) for take in described]
        pairs = [(continuous.predictions(*pair, trim), pair[1]) for pair in zip(described, labels, strict=True)]
        return segment_f1(pairs)

    offline = f1(lambda take: take.described)
    what = f"Continuous takes{', with cues trimmed to the labels' * trim}: segment F1"
    return Result(what, f1(lambda take: take.cues), offline - 0.05, f"describe {offline:.3f}")


def by_frame_labels(take: Replayed, cue: Cue) -> bool | None:
    return is_right(cue.action, frame_labels(take.recording)[round(cue.start * FPS) : round(cue.end * FPS)])


def by_take_label(take: Replayed, cue: Cue) -> bool | None:
    """Harsh, since a step before a kick is wrong too."""
    action = unseen_action(take.recording.label)
    return None if action is None else is_unseen_action(cue.action, action)


def wrong_words(name: str, takes: list[Replayed], judge: Judge) -> Result:
    def wrong(cues_of: Callable[[Replayed], list[Cue]]) -> list[bool]:
        verdicts = (judge(take, cue) for take in takes for cue in _named(cues_of(take)))
        return [not verdict for verdict in verdicts if verdict is not None]

    live, offline = wrong(lambda take: take.cues), wrong(lambda take: take.described)
    detail = f"{sum(live)} of {len(live)}; describe {share(offline):.3f}, {sum(offline)} of {len(offline)}"
    return Result(f"{name}: action words that are wrong", share(live), None, detail)


def facts(takes: list[Replayed]) -> list[Result]:
    """In each take's main cue, where both name its action and give the fact."""
    mains = [(take, main_cue(take.cues), main_cue(take.described)) for take in takes if take.cues]
    pairs = [(live, offline) for _, live, offline in mains if live.action == offline.action != OTHER]
    results = [Result("Main action is describe's", share(one.action == other.action for _, one, other in mains), None)]
    for fact in ("side", "direction", "count"):
        wanted = [(live.facts.get(fact), offline.facts[fact]) for live, offline in pairs if fact in offline.facts]
        same = [given == value for given, value in wanted if given is not None]
        detail = f"{sum(same)} of {len(same)}; describe gives {len(wanted)}"
        results.append(Result(f"Its {fact} is describe's", share(same), None, detail))
    return results


def count_delay(takes: list[Replayed]) -> Result:
    waits = [
        take.words_of(cue)[-1].time - cue.end for take in takes for cue in take.cues if cue.facts.get("count", 0) > 1
    ]
    detail = f"{len(waits)} counts; the longest {max(waits):.2f}"
    return Result("Continuous takes: median seconds from an action's end to its count", np.median(waits), None, detail)

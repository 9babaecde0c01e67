"""Segments of real continuous takes, against their publishers' timed labels."""

from dataclasses import replace

from benchmarks.common import Described, Result
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.grammar import SUBJECT
from kinescribe.scoring.timing import Timed, can_be_judged, overlap, timing_scores
from kinescribe.training.motion.classes import action_of_class

_TARGETS = {
    "f1": ("segment F1 at IoU 0.5", 0.8),
    "iou": ("IoU", 0.7),
    "iop": ("IoP", 0.85),
    "element_of": ("element-of", 0.9),
}


def references(take: Described) -> list[Timed]:
    """Touching labels of one action are one segment. A label outside the vocabulary stays, as a sure miss."""
    merged: list[Timed] = []
    for start, end, label in sorted(take.recording.segments):
        action = action_of_class(label) or label
        if merged and merged[-1].action == action and start <= merged[-1].end:
            start = merged.pop().start
        merged.append(Timed(action, start, end))
    return merged


def predictions(take: Described, labelled: list[Timed], trim: bool) -> list[Timed]:
    """Named actions that touch labelled time. With `trim`, an end in unlabelled time is cut back to it."""
    found = []
    for cue in take.cues:
        timed = Timed(cue.action, cue.start, cue.end, [word.start for word in cue.words[len(SUBJECT) :]])
        # Carrying is walking too, so a walk there is neither asked for nor wrong.
        scored = [one for one in labelled if (cue.action, one.action) != ("walk", "carry")]
        touched = [one for one in scored if overlap(timed, one) > 0]
        if cue.action in (OTHER, *POSTURE_NAMES) or not (touched and can_be_judged(timed, touched)):
            continue
        if trim:
            start, end = max(timed.start, touched[0].start), min(timed.end, touched[-1].end)
            kept = [time for time in timed.word_times if start <= time <= end]
            timed = replace(timed, start=start, end=end, word_times=kept)
        found.append(timed)
    return found


def score(takes: list[Described]) -> list[Result]:
    takes = [take for take in takes if take.recording.segments]
    results = []
    for name, trim in (
        ("Continuous takes, labelled time", True),
        ("Continuous takes, cues untrimmed", False),
    ):
        pairs = [(predictions(take, references(take), trim), references(take)) for take in takes]
        by_source = {
            source: timing_scores(
                [pair for pair, take in zip(pairs, takes, strict=True) if take.recording.source == source]
            )
            for source in sorted({take.recording.source for take in takes})
        }
        for key, value in timing_scores(pairs).items():
            detail = ", ".join(f"{source} {scores[key]:.2f}" for source, scores in by_source.items())
            results.append(Result(f"{name}: {_TARGETS[key][0]}", value, _TARGETS[key][1] if trim else None, detail))
    return results

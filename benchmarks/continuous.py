"""Segments of real continuous takes, against their publishers' timed labels.

The takes are UTKinect's recordings and CMU 86. UTKinect labels under half of its time, so a right cue may outlast its
label; the trimmed rows cut it back, which flatters them. A cue matches one segment of the same action, and a missed
segment scores 0. Element-of is the share of a cue's words, from the verb on, that start inside the segment.
"""

from dataclasses import replace

from benchmarks.common import Described, Result
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.model.grammar import SUBJECT
from kinescribe.motion.text.timed import Timed
from kinescribe.scoring.timing import can_be_judged, element_of, iop, iou, matched, overlap, segment_f1
from kinescribe.training.motion.labels.classes import action_of_class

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


def timing_scores(takes: list[tuple[list[Timed], list[Timed]]]) -> dict[str, float]:
    """Segment F1, and eq. 14-16 averaged within each take and then over takes. A missed reference scores 0."""
    scores = {"f1": segment_f1(takes)}
    for name, measure in {"iou": iou, "iop": iop, "element_of": element_of}.items():
        means = (sum(measure(*pair) for pair in matched(*take)) / len(take[1]) for take in takes)
        scores[name] = sum(means) / len(takes)
    return scores


def score(takes: list[Described]) -> list[Result]:
    takes = [take for take in takes if take.recording.segments]
    results, size = [], f"{sum(len(references(take)) for take in takes)} segments in {len(takes)} takes"
    for name, trim in (("Continuous takes", False), ("Continuous takes, with cues trimmed to the labels", True)):
        pairs = [(predictions(take, references(take), trim), references(take)) for take in takes]
        by_source = {
            source: timing_scores(
                [pair for pair, take in zip(pairs, takes, strict=True) if take.recording.source == source]
            )
            for source in sorted({take.recording.source for take in takes})
        }
        for key, value in timing_scores(pairs).items():
            detail = ", ".join(f"{source} {scores[key]:.2f}" for source, scores in by_source.items())
            what, target = _TARGETS[key]
            results.append(Result(f"{name}: {what}", value, target, f"{size}; {detail}"))
    return results

"""Whether the first ten takes found show what was asked for, by their publishers' labels.

The queries' verbs are entries of the search's own synonym table. So this measures the recognition and ranking behind a
query, and not how many of users' own wordings are understood.
"""

import re
from collections import defaultdict
from pathlib import Path

import kinescribe
from benchmarks.common import Result, mean_over_groups
from benchmarks.library.takes import Truth

# A query, and the labels that answer it, in order. A label that is silent on side or count doesn't.
QUERIES = {
    "walks": [r"^(?!.*stealth).*walk|carry"],
    "jog": [r"jog|\brun|dash|trot"],
    "boxing": [r"box|punch"],
    "kicks": [r"kick"],
    "kicks with the left leg": [r"kick with the left"],
    "waves with both hands": [r"two hand wave|wave hands|wave both"],
    "waving the right hand": [r"right hand wave|wave right"],
    "left-handed wave": [r"wave left"],
    "raises the left hand": [r"raise up left"],
    "lifts both arms": [r"raise up both"],
    "applause": [r"clap"],
    "tosses something": [r"throw(?! a basket)"],
    "picks something up": [r"pick up|deposit"],
    "squats": [r"squat"],
    "takes a seat": [r"stand to sit|sit down"],
    "gets up": [r"sit to stand|stand up"],
    "hops": [r"\bhop|jump"],
    "bows": [r"\bbow\b|^bend"],
    "tennis serve": [r"tennis serve"],
    "golf swing": [r"golf"],
    "forehand": [r"tennis swing|forehand"],
    "shoots hoops": [r"basketball"],
    "draws in the air": [r"draw"],
    "dancing": [r"danc|cha ?cha|xin ?jiang"],
    "walks backwards": [r"walk back|backwards walk"],
    "runs and turns left": [r"run turn left|jog in a left circle"],
    "squats three times": [r"squat x3"],
    "jumps twice": [r"hop.* x2"],
    "walks then sits down": [r"walk", r"sit down"],
    "picks something up after standing up": [r"stand up", r"pick up"],
}


def _answers(truth: Truth, patterns: list[str], start: float = 0, end: float = float("inf")) -> bool:
    """In a take with timed labels, those that the result overlaps must do."""
    timed = [label for begin, finish, label in sorted(truth.segments) if min(end, finish) > max(start, begin)]
    labels = iter(timed if truth.segments else [truth.label])
    return all(any(re.search(pattern, label.replace("-", " ")) for label in labels) for pattern in patterns)


def _best_of_each_take(matches: list[kinescribe.Match]) -> list[kinescribe.Match]:
    best = {}
    for match in matches:
        best.setdefault(match.path, match)
    return list(best.values())


def of_queries(db: Path, truths: dict[str, Truth]) -> list[Result]:
    """Out of ten, or of all the right takes where there are fewer. A missing result is a wrong one."""
    verdicts = []
    for query, patterns in QUERIES.items():
        wanted = min(10, sum(_answers(truth, patterns) for truth in truths.values()))
        found = _best_of_each_take(kinescribe.find(query, db, limit=100))[:wanted]
        right = [_answers(truths[Path(one.path).name], patterns, one.start, one.end) for one in found]
        verdicts += [(query, verdict) for verdict in right + [False] * (wanted - len(found))]
    value, listing = mean_over_groups(verdicts)
    what = f"Precision at 10, {len(dict(verdicts))} queries worded from the synonym table, on {len(truths)} takes"
    return [Result(what, value, 0.9, listing)]


def of_examples(db: Path, truths: dict[str, Truth], rates: dict[Path, float | None], model: Path) -> list[Result]:
    """One take of each label is the example. Only other performers' takes count, and only with the very same label."""
    paths = {path.name: path for folder in rates for path in folder.iterdir()}
    by_label = defaultdict(list)
    for name, truth in sorted(truths.items()):
        by_label[truth.label].append(name)
    verdicts = []
    for label, (example, *others) in by_label.items():
        performer, path = truths[example].performer, paths[example]
        wanted = min(10, sum(truths[name].performer != performer for name in others)) if label else 0
        fps = rates[path.parent] if path.suffix != ".bvh" else None
        found = kinescribe.find(db=db, like=path, limit=100, fps=fps, model=model) if wanted else []
        labels = [truth.label for one in found if (truth := truths[Path(one.path).name]).performer != performer]
        verdicts += [(label, other == label) for other in (labels + [None] * wanted)[:wanted]]
    nameless = [(label, right) for label, right in verdicts if label in ("call", "guide", "respond", "slash")]
    value, listing = mean_over_groups(verdicts)
    results = [Result(f"`--like`: the same label, over {len(dict(verdicts))} labels", value, None, listing)]
    if nameless:
        value, listing = mean_over_groups(nameless)
        results.append(Result("`--like`: those outside the vocabulary", value, None, listing))
    return results

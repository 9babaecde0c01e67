"""What the benchmarks share: described takes, and the rule for a take's main action."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from kinescribe import Cue
from kinescribe.motion.actions import is_rest
from kinescribe.training.motion.labels.sources import Recording


@dataclass(frozen=True)
class Described:
    recording: Recording
    cues: list[Cue]


@dataclass(frozen=True)
class Result:
    what: str
    value: float
    target: float | None
    detail: str = ""


def print_table(results: Iterable[Result]) -> None:
    print("| What | Result | Target | Detail |\n|---|---|---|---|")
    for result in results:
        missed = result.target is not None and not result.value >= result.target
        target = "" if result.target is None else f"{result.target:.2f}{' (missed)' * missed}"
        print(f"| {result.what} | {result.value:.3f} | {target} | {result.detail} |", flush=True)


def main_cue(cues: list[Cue]) -> Cue:
    """The longest cue of the action that takes most time. Postures and stances count only alone; `other` can win."""
    moving = [cue for cue in cues if not is_rest(cue.action)] or cues
    seconds: Counter = Counter()
    for cue in moving:
        seconds[cue.action] += cue.end - cue.start
    action = seconds.most_common(1)[0][0]
    return max((cue for cue in moving if cue.action == action), key=lambda cue: cue.end - cue.start)


def share(verdicts: Iterable[bool]) -> float:
    verdicts = list(verdicts)
    return sum(verdicts) / len(verdicts) if verdicts else float("nan")


def mean_over_groups(verdicts: Iterable[tuple[str, bool]]) -> tuple[float, str]:
    """The mean of each group's share right, and a listing of the groups."""
    groups = defaultdict(list)
    for group, right in verdicts:
        groups[group].append(right)
    listing = ", ".join(f"{group} {sum(own)}/{len(own)}" for group, own in sorted(groups.items()))
    return sum(map(share, groups.values())) / len(groups), listing

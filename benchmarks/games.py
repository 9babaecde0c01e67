"""Game animation, with every name hidden from the model.

`games_test` is scored with the bundled model. Its repositories are ranked by size, and every third, from the second,
is for tuning. `games` is scored with the trial runs' models, which `kinescribe train motion` leaves in its checkpoint
folder. Each is calibrated without the clips that it is scored on.

A clip's verdict is that of its main cue, against a model-labelled table of what each publisher's name allows:

- `action`: it names what the clip shows.
- `family`: it names something broader, such as "attacks" for a slash, or "walks" for a limp.
- `true`: it names only what else is true of the clip, such as the aiming in an armed run.
- `measured`: it gives no name.
- `standing`: it says that the figure stands, and goes on to what was measured: "stands and tips the head down".
- `wrong`: anything else, including another member of the same family, and just "stands" for a clip that isn't an idle.

Clips of moves outside the vocabulary stay in every total, as misses.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.common import Result, main_cue, print_table, share
from kinescribe import Cue
from kinescribe.motion.actions import OTHER, STAND, broader_than
from kinescribe.motion.describe import describe_body
from kinescribe.motion.measures.travel import travel_direction
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import AnyModel
from kinescribe.training.motion.calibration import true_of
from kinescribe.training.motion.labels.games import GameClip, read_games
from kinescribe.training.motion.labels.splits import TRIAL_RUNS

TEST_TABLE = Path(__file__).with_name("game_test_labels.csv")
_CONFIDENT = 0.8


@dataclass(frozen=True)
class Judged:
    clip: GameClip
    cues: list[Cue]

    @property
    def cue(self) -> Cue:
        return main_cue(self.cues)

    @property
    def verdict(self) -> str:
        said = {self.cue.action, self.cue.facts.get("meanwhile")}
        if self.cue.action == OTHER:
            return "measured"
        if self.cue.action not in true_of(self.clip):
            return "standing" if self.cue.action == STAND and not self.cue.text.endswith("stands.") else "wrong"
        if said.intersection(self.clip.actions):
            return "action"
        return "family" if any(said.intersection(broader_than(name)) for name in self.clip.actions) else "true"


def judged(clips: Iterable[GameClip], model: AnyModel) -> list[Judged]:
    return [Judged(clip, describe_body(clip.body, model)) for clip in clips]


def tuning_repositories(clips: Iterable[GameClip]) -> list[str]:
    sizes = Counter(clip.repository for clip in clips)
    return sorted(sizes, key=lambda name: (-sizes[name], name.lower()))[1::3]


def naming(title: str, clips: Sequence[Judged], target: float) -> list[Result]:
    verdicts = Counter(clip.verdict for clip in clips)
    listing = f"{len(clips)} clips: " + ", ".join(f"{name} {count}" for name, count in verdicts.most_common())
    sure = [
        clip for clip in clips if clip.cue.confidence >= _CONFIDENT and clip.verdict not in ("measured", "standing")
    ]
    wrong = sum(clip.verdict == "wrong" for clip in sure)
    return [
        Result(
            f"{title}: action or family said", (verdicts["action"] + verdicts["family"]) / len(clips), target, listing
        ),
        Result(f"{title}: confident", len(sure) / len(clips), 0.5, f"{len(sure)} clips"),
        Result(f"{title}: confident and not wrong", 1 - wrong / max(len(sure), 1), 0.93, f"{wrong} wrong"),
    ]


def _is_direction(said: str | None, clip: GameClip) -> bool:
    return said in (("left", "right") if clip.direction == "sideways" else (clip.direction,))


def directions(title: str, clips: Sequence[Judged]) -> list[Result]:
    gaits = [one for one in clips if one.clip.direction]
    said = [_is_direction(one.cue.facts.get("direction"), one.clip) for one in gaits]
    measured = [_is_direction(travel_direction(one.clip.body.positions, on_foot=True), one.clip) for one in gaits]
    detail = f"{sum(said)} of {len(gaits)} gaits; {sum(measured)} if told that it is a gait"
    return [Result(f"{title}: direction said", share(said), 0.9, detail)]


def unknown_moves(clips: Sequence[Judged]) -> list[Result]:
    wrong = [clip for clip in clips if clip.verdict == "wrong"]
    listing = ", ".join(f"{name} {count}" for name, count in Counter(one.cue.action for one in wrong).most_common())
    detail = f"{len(wrong)} of {len(clips)} clips named wrongly: {listing}"
    return [Result("Actions left out of training: no wrong name", 1 - len(wrong) / len(clips), 0.85, detail)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder of motion sets")
    parser.add_argument("--model", type=Path, help="for games_test; the bundled model by default")
    parser.add_argument("--checkpoints", type=Path, help="the folder of the trial runs' models, to score games too")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    options = parser.parse_args()
    clips = list(read_games(options.data / "games_test", TEST_TABLE))
    tuning = tuning_repositories(clips)
    own = [clip for clip in clips if (clip.repository in tuning) == (options.split == "validation")]
    described = judged(own, load_model(options.model))
    results = [*naming("Mixamo and Unity", described, 0.7), *directions("Mixamo and Unity", described)]
    if options.checkpoints:
        games = list(read_games(options.data / "games"))
        runs = {
            name: judged(filter(run.tests_on, games), load_model(options.checkpoints / f"{name}.model"))
            for name, run in TRIAL_RUNS.items()
        }
        by_author = [clip for name, run in TRIAL_RUNS.items() if run.sources for clip in runs[name]]
        results += [*naming("Unseen authors", by_author, 0.65), *directions("Unseen authors", by_author)]
        results += unknown_moves(runs["actions"])
    print_table(results)


if __name__ == "__main__":
    main()

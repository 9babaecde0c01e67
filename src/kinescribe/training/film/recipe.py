"""How the bundled film weights are made: the head detector, and then the judge of looks."""

from pathlib import Path

from rich.console import Console

from kinescribe.files import make_folder, write_atomically
from kinescribe.film.heads import BUNDLED_DETECTOR, HeadDetector
from kinescribe.film.judge import BUNDLED_JUDGE
from kinescribe.training.film.heads_recipe import FULL_STEPS, train_detector
from kinescribe.training.film.judge_data import read_judge_data
from kinescribe.training.film.judge_fit import fit_judge


def train(data: Path, folder: Path, steps: int, console: Console) -> None:
    """A shorter run than the full one also uses a smaller share of the data."""
    every = max(round(FULL_STEPS / steps), 1)
    checkpoints, detector = folder / "checkpoints", folder / BUNDLED_DETECTOR.name
    make_folder(folder)
    make_folder(checkpoints)
    write_atomically(detector, train_detector(data, every, steps, checkpoints, console))
    examples = read_judge_data(data, HeadDetector(detector), min(every, 12), checkpoints / "scans", console)
    write_atomically(folder / BUNDLED_JUDGE.name, fit_judge(examples))

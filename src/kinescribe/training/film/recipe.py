"""How the bundled film weights are made: the head detector, the judge of looks, and the linker's prior on pronouns."""

from pathlib import Path

from rich.console import Console

from kinescribe.files import make_folder, write_atomically
from kinescribe.film.grounding.portrayal import BUNDLED_PORTRAYAL
from kinescribe.film.heads import BUNDLED_DETECTOR, HeadDetector
from kinescribe.film.judge import BUNDLED_JUDGE
from kinescribe.film.looks import LookEncoder
from kinescribe.progress import silent
from kinescribe.training.film.heads_recipe import FULL_STEPS, train_detector
from kinescribe.training.film.judge_data import read_judge_data
from kinescribe.training.film.judge_fit import fit_judge
from kinescribe.training.film.portrayal_fit import captioned_heads, fit_portrayal
from kinescribe.training.film.simulation.actors import read_actors


def train(data: Path, folder: Path, steps: int, console: Console) -> None:
    """A shorter run than the full one also uses a smaller share of the data."""
    every = max(round(FULL_STEPS / steps), 1)
    checkpoints, detector = folder / "checkpoints", folder / BUNDLED_DETECTOR.name
    make_folder(folder)
    make_folder(checkpoints)
    write_atomically(detector, train_detector(data, every, steps, checkpoints, console))
    examples = read_judge_data(data, HeadDetector(detector), min(every, 12), checkpoints / "scans", console)
    write_atomically(folder / BUNDLED_JUDGE.name, fit_judge(examples))
    console.print("fitting the prior on pronouns")
    encoder = LookEncoder(None)
    actors, captioned = read_actors(data, encoder, silent, min(every, 23)), list(captioned_heads(data, encoder, every))
    write_atomically(folder / BUNDLED_PORTRAYAL.name, fit_portrayal(actors, captioned))

"""How the bundled film weights are made: the head detector, the head classifier, and the linker's prior on pronouns.

1. A teacher network learns heads from the hard-hat photographs, and labels the caption clips and LFW's close-ups.
2. The detector trains on all three.
3. The head classifier is fitted on DINOv2 features of the detector's tracks.
4. The prior on pronouns is fitted on LFW, and on the main person of each clip whose captions agree on a pronoun.

The joint model is trained afterwards, since it reads the classifier's features. The data folder holds:

- `heads/`: `images.tar`, and `boxes.csv` with `file`, `split`, `x1`, `y1`, `x2` and `y2`.
- `faces/`: `lfw_subset.tar` of 96-pixel crops, and `labels.csv` with `file`, `person` and `person_in_pairs`.
- `captions/`: `clips/<video_id>.mp4` at 3 frames a second and 224 pixels high, `clips.csv` with `video_id`, and
  `captions.csv` with `video_id` and `caption`.
- `text/`: TV-AD's `tvad_eval.csv` and `tvad_cast.json`, for the joint model.
"""

from pathlib import Path

from rich.console import Console

from kinescribe.film.grounding.linker.portrayal import BUNDLED_PORTRAYAL
from kinescribe.film.identity.classifier import BUNDLED_CLASSIFIER
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.tracking.head_detector import BUNDLED_DETECTOR, HeadDetector
from kinescribe.progress import silent
from kinescribe.storage.files import make_folder
from kinescribe.storage.outputs import write_output
from kinescribe.training.film.classifier.data import read_classifier_data
from kinescribe.training.film.classifier.fit import fit_classifier
from kinescribe.training.film.data.simulation.actors import read_actors
from kinescribe.training.film.heads.recipe import FULL_STEPS, train_detector
from kinescribe.training.film.portrayal_fit import captioned_heads, fit_portrayal


def train(data: Path, folder: Path, steps: int, console: Console) -> None:
    """A shorter run than the full one also uses a smaller share of the data."""
    every = max(round(FULL_STEPS / steps), 1)
    checkpoints, detector = folder / "checkpoints", folder / BUNDLED_DETECTOR.name
    make_folder(folder)
    make_folder(checkpoints)
    write_output(detector, train_detector(data, every, steps, checkpoints, console))
    examples = read_classifier_data(data, HeadDetector(detector), min(every, 12), checkpoints / "scans", console)
    write_output(folder / BUNDLED_CLASSIFIER.name, fit_classifier(examples))
    console.print("fitting the prior on pronouns")
    encoder = LookEncoder(None)
    actors, captioned = read_actors(data, encoder, silent, min(every, 23)), list(captioned_heads(data, encoder, every))
    write_output(folder / BUNDLED_PORTRAYAL.name, fit_portrayal(actors, captioned))

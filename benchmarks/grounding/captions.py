"""Text scores on MSR-VTT's human captions, which name nobody and have no boxes."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console

from kinescribe.film.grounding.joint.decoding import write
from kinescribe.film.grounding.joint.inputs import ClipFeatures, shown
from kinescribe.film.grounding.joint.surroundings import with_surroundings
from kinescribe.film.grounding.script.corpus import plain_tokens
from kinescribe.film.identity.analysis import analyse
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.media.frames import Film
from kinescribe.progress import silent
from kinescribe.scoring.film.table import Row, sentence_scores
from kinescribe.training.film.data.pictures import read_captions
from kinescribe.training.film.joint.examples import Example
from kinescribe.training.film.joint.recipe import train_joint

_VARIANTS = {
    "With body features": [],
    "Without body features": ["body"],
}


def score(data: Path, scratch: Path) -> Iterator[Row]:
    encoder, console = LookEncoder(None), Console(stderr=True)
    train, test = (
        [(_shown(clip, encoder), own) for clip, own in read_captions(data, split).items()]
        for split in ("train", "test")
    )
    examples = [Example(clip, [token.text for token in plain_tokens(text)], []) for clip, own in train for text in own]
    references = [own for _, own in test]
    for name, without in _VARIANTS.items():
        model = train_joint(examples, name, without, None, scratch / f"captions {name}.checkpoint", console)
        yield Row(name, "", sentence_scores([" ".join(write(model, clip, [])[0]) for clip, _ in test], references))
    yield Row('Always "a man is talking"', "", sentence_scores(["a man is talking"] * len(test), references))


def _shown(path: Path, encoder: LookEncoder) -> ClipFeatures:
    analysis = analyse(Film(path), encoder, silent)
    footage = with_surroundings(analysis, encoder, silent)
    return shown(footage, footage.clip(0, analysis.duration), [])

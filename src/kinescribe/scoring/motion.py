"""A motion model's scores on a data set: its sentences, and their timing."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from kinescribe.description import Cue
from kinescribe.errors import InputError, some_of
from kinescribe.motion.actions import OTHER, POSTURE_NAMES
from kinescribe.motion.caption_take import caption_body, check_beam
from kinescribe.motion.describe import cues_of, statements_of
from kinescribe.motion.model.files import load_model
from kinescribe.motion.model.networks import AnyModel, Model, SentenceModel
from kinescribe.motion.text.caption import Caption
from kinescribe.motion.text.captioning.phrases import first_action
from kinescribe.motion.text.timed import Timed
from kinescribe.progress import Progress, silent
from kinescribe.scoring.evaluation import Evaluation, References, TimingScores, score_sentences
from kinescribe.scoring.meaning import Meaning
from kinescribe.scoring.segmentation import score_segmentation
from kinescribe.scoring.timing import can_be_judged, segment_f1
from kinescribe.storage.files import path_as_text
from kinescribe.training.motion.datasets import Example, Split, kind_of, read_split


def evaluate_motion(
    data: str | PathLike[str],
    model: str | PathLike[str] | AnyModel | None = None,
    *,
    split: Split | Literal["all"] = "test",
    beam: int = 1,
    meaning: Meaning | None = None,
    progress: Progress = silent,
    **reading: Any,
) -> Evaluation:
    """Score a model. `meaning` adds BERTScore and the similarity. Other options are `read_examples`'s."""
    loaded = model if isinstance(model, AnyModel) else load_model(model)
    if isinstance(loaded, SentenceModel):  # any other seed would put training takes in the test
        reading.setdefault("seed", loaded.settings.config["split_seed"])
    examples, notes = read_split(Path(data), split, progress, **reading)
    if loaded is load_model() and kind_of(Path(data)) == "public":
        notes.append("the bundled model learnt from most of these takes, so its scores here flatter it")
    elif isinstance(loaded, Model) and loaded is not load_model() and kind_of(Path(data)) == "own":
        notes.append("if the model was taught from this data, only rows marked validation or test are new to it")
    evaluation = evaluate_examples(examples, loaded, beam=beam, meaning=meaning, progress=progress)
    evaluation.data, evaluation.split, evaluation.notes = path_as_text(data), split, notes + evaluation.notes
    return evaluation


def evaluate_examples(
    examples: Sequence[Example],
    model: AnyModel,
    *,
    beam: int = 1,
    meaning: Meaning | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score a model on examples. A take that it can't caption is scored as an empty sentence."""
    check_beam(beam)
    best: list[Caption | None] = []
    said, cued, failures = [], [], dict[str, list[str]]()
    for done, example in enumerate(examples, 1):
        statements = statements_of(example.body, model) if example.segments else []
        try:
            captions = caption_body(example.body, model, beam, statements)
        except InputError as error:
            captions = []
            failures.setdefault(error.cause.partition(";")[0], []).append(example.name)
        best.append(captions[0] if captions and example.segments else None)
        said.append([caption.text for caption in captions])
        if example.segments:
            cued.append(cues_against(cues_of(statements), example.segments))
        progress("captioning takes", done, len(examples))
    segmentation = score_segmentation(
        (example.name, caption, example.segments) for example, caption in zip(examples, best, strict=True)
    )
    references = [References(example.name, example.sentences, example.by_people) for example in examples]
    return Evaluation(
        system=model.settings.name,
        beam=beam,
        text=score_sentences(said, references, meaning or Meaning(), progress),
        timing=TimingScores.of(segmentation, segment_f1(cued)) if cued else None,
        notes=[
            f"scored as empty, each take that {why}: {len(names)} ({some_of(names)})" for why, names in failures.items()
        ],
        predictions={example.name: sentences for example, sentences in zip(examples, said, strict=True)},
    )


def cues_against(cues: Sequence[Cue], segments: Sequence[Timed]) -> tuple[list[Timed], list[Timed]]:
    """The cues that the annotation can judge, and the annotation with its actions in base form.

    It can't judge a cue in time that it doesn't cover, or a posture that it never names.
    """
    annotated = [replace(segment, action=first_action(segment.action) or segment.action) for segment in segments]
    passed_over = {OTHER, *POSTURE_NAMES} - {segment.action for segment in annotated}
    named = [
        Timed(first_action(cue.action) or cue.action, cue.start, cue.end)
        for cue in cues
        if cue.action and cue.action not in passed_over
    ]
    return [cue for cue in named if can_be_judged(cue, annotated)], annotated

"""A model and lessons in, a model that knows more out."""

from collections.abc import Sequence

import torch
from msgspec.structs import replace
from rich.console import Console

from kinescribe.motion.actions import OTHER
from kinescribe.motion.model import Settings
from kinescribe.training.motion.label_sets import ARMS, BODY
from kinescribe.training.motion.onnx_export import export_decoder, export_encoder
from kinescribe.training.motion.teaching.head import Practice, teach_head
from kinescribe.training.motion.teaching.lesson import Lesson
from kinescribe.training.motion.teaching.practice import practice_corpus
from kinescribe.training.motion.teaching.pupil import Pupil
from kinescribe.training.motion.teaching.recovery import recover_decoder, recover_encoder
from kinescribe.training.motion.teaching.words import lesson_captions, teach_words

STEPS = 1000
"""Batches for the frame head, for one lesson."""
_STEPS_PER_DRAW, _MOST_DRAWS = 20, 160  # a draw is 160 seconds of motion, and takes 5 MB
_STEPS_PER_WORD_STEP = 25


def learn(pupil: Pupil, lessons: Sequence[Lesson], name: str, steps: int, console: Console) -> Pupil:
    torch.manual_seed(0)
    steps = round(steps * len(lessons) ** 0.5)
    before, after = pupil.settings, _settings_with(pupil.settings, lessons, name)
    encoder, decoder = recover_encoder(pupil.encoder, before), recover_decoder(pupil.decoder, before)
    console.print("varying the examples, and rehearsing the other actions")
    corpus = practice_corpus(lessons)
    practice = Practice.drawn(encoder, corpus, min(steps // _STEPS_PER_DRAW + 1, _MOST_DRAWS))
    taught = teach_head(encoder, after, lessons, practice, pupil.memory, steps, console)
    if captions := lesson_captions(corpus, encoder, lessons):
        decoder = teach_words(decoder, before, after, captions, steps // _STEPS_PER_WORD_STEP + 1, console)
    shown = [practice.inputs[practice.showing(number, lesson)] for number, lesson in enumerate(lessons)]
    return Pupil(after, export_encoder(taught), export_decoder(decoder), pupil.memory.adding(shown))


def _settings_with(settings: Settings, lessons: Sequence[Lesson], name: str) -> Settings:
    """Whatever is new comes last. No taught action has been tested on other performers."""
    new = [lesson for lesson in lessons if lesson.is_new]
    words = [word for lesson in new for word in lesson.action.phrase.split()]
    changed = [lesson.action.name for lesson in lessons if lesson.is_needed and lesson.action.name != OTHER]
    return replace(
        settings,
        name=name,
        actions=[*settings.actions, *(lesson.action for lesson in new)],
        body_classes=[*settings.body_classes, *(lesson.action.name for lesson in new if lesson.track == BODY)],
        arm_classes=[*settings.arm_classes, *(lesson.action.name for lesson in new if lesson.track == ARMS)],
        tokens=list(dict.fromkeys([*settings.tokens, *words])),
        unvalidated=list(dict.fromkeys([*settings.unvalidated, *changed])),
    )

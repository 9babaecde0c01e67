"""Teach some moves to a model: first its frame head, and then its decoder's words."""

from collections.abc import Sequence

import numpy as np
import torch
from msgspec.structs import replace
from rich.console import Console

from kinescribe.motion.actions import OTHER
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.filters import gaussian
from kinescribe.motion.kinematics.geometry import unit
from kinescribe.motion.model.networks import Settings
from kinescribe.training.motion.labels.label_sets import ARMS, BODY
from kinescribe.training.motion.networks.decoder import export_decoder
from kinescribe.training.motion.networks.encoder import Encoder, export_encoder
from kinescribe.training.motion.teaching.corpus import teaching_corpus
from kinescribe.training.motion.teaching.head import TrainingSteps, teach_head
from kinescribe.training.motion.teaching.model_file import ModelFile, recover_decoder, recover_encoder
from kinescribe.training.motion.teaching.moves import Move
from kinescribe.training.motion.teaching.words import move_captions, teach_words

STEPS = 1000
"""Batches for the frame head, for one move."""
_STEPS_PER_DRAW, _MOST_DRAWS = 20, 160  # a draw is 160 seconds of motion, and takes 5 MB
_STEPS_PER_WORD_STEP = 25


def learn(
    model_file: ModelFile, moves: Sequence[Move], name: str, steps: int, console: Console, others: Sequence[Body] = ()
) -> ModelFile:
    """`others` are takes that show none of the moves."""
    torch.manual_seed(0)
    steps = round(steps * len(moves) ** 0.5)
    before, after = model_file.settings, _settings_with(model_file.settings, moves, name)
    encoder, decoder = recover_encoder(model_file.encoder, before), recover_decoder(model_file.decoder, before)
    console.print("varying the examples, and rehearsing the other actions")
    corpus = teaching_corpus(moves, _most_confusable(others, moves, encoder))
    drawn_steps = TrainingSteps.drawn(encoder, corpus, min(steps // _STEPS_PER_DRAW + 1, _MOST_DRAWS))
    taught = teach_head(encoder, after, moves, drawn_steps, model_file.memory, steps, console)
    if captions := move_captions(corpus, encoder, moves):
        decoder = teach_words(decoder, before, after, captions, steps // _STEPS_PER_WORD_STEP + 1, console)
    shown = [drawn_steps.inputs[drawn_steps.steps_of(number, move)] for number, move in enumerate(moves)]
    return ModelFile(after, export_encoder(taught), export_decoder(decoder), model_file.memory.adding(shown))


def _most_confusable(others: Sequence[Body], moves: Sequence[Move], encoder: Encoder) -> list[tuple[Body, int]]:
    """Each take with how often to draw it: the more it resembles an example at some moment, the more often."""
    if not others:
        return []
    shown = unit(np.stack([encoder.states_of(demo.positions).mean(axis=0) for move in moves for demo in move.demos]))
    likeness = [(unit(gaussian(encoder.states_of(body.positions), 4)) @ shown.T).max() for body in others]
    ranks = np.argsort(np.argsort(likeness)[::-1])
    return [(body, 1 + round(200 / (rank + 20))) for body, rank in zip(others, ranks.tolist(), strict=True)]


def _settings_with(settings: Settings, moves: Sequence[Move], name: str) -> Settings:
    """The settings with the new actions and words added last. Taught actions count as unvalidated."""
    new = [move for move in moves if move.is_new]
    words = [word for move in new for word in move.action.phrase.split()]
    changed = [move.action.name for move in moves if move.is_needed and move.action.name != OTHER]
    return replace(
        settings,
        name=name,
        actions=[*settings.actions, *(move.action for move in new)],
        body_classes=[*settings.body_classes, *(move.action.name for move in new if move.track == BODY)],
        arm_classes=[*settings.arm_classes, *(move.action.name for move in new if move.track == ARMS)],
        tokens=list(dict.fromkeys([*settings.tokens, *words])),
        unvalidated=list(dict.fromkeys([*settings.unvalidated, *changed])),
        prototypes={name: own for name, own in settings.prototypes.items() if name not in changed},
    )

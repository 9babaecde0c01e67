"""Whether a model file's settings and networks belong together. One that was edited by hand may not."""

import numpy as np
from onnxruntime import InferenceSession

from kinescribe.motion.actions import NO_GESTURE, OTHER
from kinescribe.motion.features import features
from kinescribe.motion.grammar import SLOTS, START, sentences
from kinescribe.motion.joints import JOINTS, Array
from kinescribe.motion.model import AnyModel, Model, SentenceModel
from kinescribe.motion.poses import INPUTS

_CALIBRATION_WEIGHTS = 5
_TRIAL_TAKE = np.sin(np.arange(6 * len(JOINTS) * 3, dtype=np.float32) ** 2).reshape(6, len(JOINTS), 3)


def fault_in(model: AnyModel) -> str | None:
    """What doesn't fit, if anything."""
    return _frame_model_fault(model) if isinstance(model, Model) else _sentence_model_fault(model)


def _frame_model_fault(model: Model) -> str | None:
    settings = model.settings
    encoded = _trial(model.encoder, features=features(_TRIAL_TAKE))
    if [scores.shape[-1] for scores in encoded[1:]] != [len(settings.body_classes), len(settings.arm_classes)]:
        return "classes"
    classes = {*settings.body_classes, *settings.arm_classes}
    if classes - model.actions.keys() != {OTHER, NO_GESTURE}:
        return "actions"
    if len(settings.calibration) != _CALIBRATION_WEIGHTS:
        return "calibration"
    needed = {token for action in (*settings.actions, None) for one in sentences(action, SLOTS) for token in one}
    decoded = _trial(model.decoder, action=np.array([len(settings.actions)], np.int64))
    return None if {START, *needed} <= set(settings.tokens) and _scores_each(decoded, settings.tokens) else "tokens"


def _sentence_model_fault(model: SentenceModel) -> str | None:
    settings = model.settings
    if not _trial(model.encoder, poses=INPUTS[settings.inputs](_TRIAL_TAKE)):
        return "inputs"
    if min(settings.half_window, settings.longest_take, settings.longest_sentence) < 1:
        return "lengths"
    if not isinstance(settings.config.get("split_seed"), int):
        return "config"
    return None if all(settings.tokens) and _scores_each(_trial(model.decoder), settings.tokens) else "tokens"


def _scores_each(decoded: list[Array], tokens: list[str]) -> bool:
    return bool(decoded) and decoded[0].shape[-1] == len(tokens)


def _trial(network: InferenceSession, **given: Array) -> list[Array]:
    """Its outputs, with zeros for the inputs that aren't given; none if it can't run or gives NaN."""
    zeros = {
        one.name: np.zeros(
            [size if isinstance(size, int) else 1 for size in one.shape], np.int64 if "int" in one.type else np.float32
        )
        for one in network.get_inputs()
    }
    try:
        outputs = list(network.run(None, zeros | given))
    except Exception:  # ONNX Runtime's errors share no narrower base
        return []
    return [] if any(np.isnan(output).any() for output in outputs) else outputs

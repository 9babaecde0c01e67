"""Check that a model file's settings fit its networks, which they may not after an edit by hand."""

import numpy as np

from kinescribe.models.runtime import Session
from kinescribe.motion.actions import NO_GESTURE, OTHER
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.model.grammar import SLOTS, START, sentences
from kinescribe.motion.model.networks import AnyModel, Model, SentenceModel
from kinescribe.motion.model.poses import INPUTS, TRIAL_TAKE

_CALIBRATION_WEIGHTS = (5, 7)  # format 1 weighs less evidence


def fault_in(model: AnyModel) -> str | None:
    """The name of the settings that don't fit, or None."""
    return _frame_model_fault(model) if isinstance(model, Model) else _sentence_model_fault(model)


def _frame_model_fault(model: Model) -> str | None:
    settings = model.settings
    encoded = _trial(model.encoder, features=INPUTS[settings.inputs](TRIAL_TAKE))
    if [scores.shape[-1] for scores in encoded[1:]] != [len(settings.body_classes), len(settings.arm_classes)]:
        return "classes"
    classes = {*settings.body_classes, *settings.arm_classes}
    if classes - model.actions.keys() != {OTHER, NO_GESTURE}:
        return "actions"
    if not all(name in model.actions and classes.issuperset(kinds) for name, kinds in settings.kinds.items()):
        return "kinds"
    if not all(len(own) == encoded[0].shape[-1] and any(own) for own in settings.prototypes.values()):
        return "prototypes"
    if len(settings.calibration) not in _CALIBRATION_WEIGHTS:
        return "calibration"
    needed = {token for action in (*settings.actions, None) for one in sentences(action, SLOTS) for token in one}
    decoded = _trial(model.decoder, action=np.array([len(settings.actions)], np.int64))
    return None if {START, *needed} <= set(settings.tokens) and _scores_each(decoded, settings.tokens) else "tokens"


def _sentence_model_fault(model: SentenceModel) -> str | None:
    settings = model.settings
    if not _trial(model.encoder, poses=INPUTS[settings.inputs](TRIAL_TAKE)):
        return "inputs"
    if min(settings.half_window, settings.longest_take, settings.longest_sentence) < 1:
        return "lengths"
    if not isinstance(settings.config.get("split_seed"), int):
        return "config"
    return None if all(settings.tokens) and _scores_each(_trial(model.decoder), settings.tokens) else "tokens"


def _scores_each(decoded: list[Array], tokens: list[str]) -> bool:
    return bool(decoded) and decoded[0].shape[-1] == len(tokens)


def _trial(network: Session, **given: Array) -> list[Array]:
    """Run a network with zeros for the inputs that aren't given. No outputs if it fails or gives NaN."""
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

"""Refuse points and skeletons that aren't a human body, so that nothing is said of them."""

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.kinematics.features import (
    FOREARMS,
    HIP_LINE,
    SHINS,
    SHOULDER_LINE,
    THIGHS,
    TRUNK,
    UPPER_ARMS,
    bones,
)
from kinescribe.motion.kinematics.geometry import dot, length, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.quantiles import median

_LIMBS = slice(UPPER_ARMS.start, SHINS.stop)
_FIX_POINTS = "check that it holds a person's joints, in the right --layout and not normalised"
_FIX_SKELETON = "if it is a person, name one of its joints with --skeleton"


def check_shape(positions: Array, rest: Array | None, vouched_for: bool, is_named: bool) -> None:
    """Refuse proportions that no person has, unless the user mapped the joints. Joints that are NaN pass."""
    usual = check_rigid(positions)
    if vouched_for:
        return
    with np.errstate(divide="ignore", invalid="ignore"):
        # An animator may squash and stretch a body, so its shape at rest counts too.
        shapes = [usual] if rest is None else [usual, length(bones(rest[None]))[0]]
        if all(_is_misshapen(shape, is_named) for shape in shapes) or (rest is None and _is_crossed(_bones(positions))):
            fix = _FIX_POINTS if rest is None else _FIX_SKELETON
            raise SkeletonError(f"is not a human body: its proportions are far from a person's; {fix}")


def check_rigid(positions: Array) -> Array:
    """Refuse bones that keep changing length, and return their usual lengths."""
    sizes = length(_bones(positions))
    usual = median(sizes)
    if np.nanmin(usual[_LIMBS][::2] + usual[_LIMBS][1::2]) < 1e-9:
        raise SkeletonError("has limbs of no length; export it with its skeleton's offsets, and at its full scale")
    with np.errstate(divide="ignore", invalid="ignore"):
        if np.nanmean(median(abs(sizes - usual))[_LIMBS] / usual[_LIMBS]) > 0.18:
            raise SkeletonError(f"is not a human body: its bones keep changing length; {_FIX_POINTS}")
    return np.asarray(usual)


def check_two_legged(positions: Array, rest: Array | None, up: Array) -> None:
    """Refuse an animal. Its four limbs are at right angles to its trunk, at rest too or under a long back."""
    spans, at_rest = _bones(positions), None if rest is None else bones(rest[None])
    # So are those of somebody who sits with the arms out, but their trunk is upright.
    if all(median(unit(poses[:, TRUNK]) @ up) > 0.6 for poses in (spans, at_rest) if poses is not None):
        return
    usual, share = median(length(spans)), _on_all_fours(spans).mean()
    long_backed = usual[TRUNK] > 0.8 * (usual[THIGHS] + usual[SHINS]).mean()
    built_so = at_rest is not None and _on_all_fours(at_rest)[0]
    if (built_so and (long_backed or share > 0.5)) or (long_backed and share > 0.8 and not _stands(at_rest)):
        raise SkeletonError(f"is not a human body: it stands on four legs; {_FIX_SKELETON}")


def _bones(positions: Array) -> Array:
    return bones(positions[:: len(positions) // 1000 + 1])


def _is_misshapen(usual: Array, is_named: bool) -> bool:
    """Whether the proportions are far from a person's. The ranges leave room for cartoons."""
    upper_arm, forearm, thigh, shin = (usual[pair].mean() for pair in (UPPER_ARMS, FOREARMS, THIGHS, SHINS))
    arm, leg = upper_arm + forearm, thigh + shin
    ratios = [
        (np.nansum(abs(np.log(usual[_LIMBS][::2] / usual[_LIMBS][1::2]))), 0, 0.9),  # the two sides' unlikeness
        (upper_arm / forearm, 0.45, 2.6),
        (thigh / shin, 0.5, 2.1),
        (arm / leg, 0.28, 2.5),
        (usual[TRUNK] / leg, 0.22, 2.2),
    ]
    widths = [
        (usual[HIP_LINE] / leg, 0.04, 1),
        (usual[HIP_LINE] / usual[TRUNK], 0.06, 2),
        (usual[SHOULDER_LINE] / arm, 0.15, 2),
    ]
    ratios += [] if is_named else widths
    return any(ratio < least or ratio > most for ratio, least, most in ratios)


def _is_crossed(spans: Array) -> bool:
    """Whether the shoulders and hips fail to lie across the trunk, one above the other."""
    spine, shoulders, hips = (unit(spans[:, bone]) for bone in (TRUNK, SHOULDER_LINE, HIP_LINE))
    return bool(median(dot(shoulders, hips)) < 0.4 or median(abs(dot(spine, shoulders)) + abs(dot(spine, hips))) > 0.8)


def _on_all_fours(spans: Array) -> Array:
    """For each frame, whether the body is on hands and feet. A person crawls on the knees instead."""
    limbs = unit(
        np.concatenate([spans[:, UPPER_ARMS] + spans[:, FOREARMS], spans[:, THIGHS] + spans[:, SHINS]], axis=1)
    )
    spine = unit(spans[:, [TRUNK]])
    along_trunk = abs(dot(limbs, spine)).reshape(-1, 2, 2).mean(axis=2).max(axis=1)
    kneeling = dot(unit(spans[:, SHINS]), spine).max(axis=1) < -0.93
    return np.asarray((along_trunk < 0.7) & (dot(limbs[:, :2], limbs[:, 2:]).mean(axis=1) > 0.2) & ~kneeling)


def _stands(at_rest: Array | None) -> bool:
    """Whether the rest pose has its legs side by side, in line with the trunk."""
    if at_rest is None:
        return False
    legs = unit(at_rest[:, THIGHS] + at_rest[:, SHINS])
    return bool(dot(legs, unit(at_rest[:, [TRUNK]])).max() < -0.9 and not _is_crossed(at_rest))

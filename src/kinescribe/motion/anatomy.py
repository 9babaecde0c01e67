"""Refuse points and skeletons that aren't a human body, so that nothing is said of them."""

import numpy as np

from kinescribe.errors import SkeletonError
from kinescribe.motion.features import FOREARMS, HIP_LINE, SHINS, SHOULDER_LINE, THIGHS, TRUNK, UPPER_ARMS, bones
from kinescribe.motion.geometry import dot, length, unit
from kinescribe.motion.joints import Array
from kinescribe.motion.quantiles import median

_LIMBS = slice(UPPER_ARMS.start, SHINS.stop)
_FIX = "check that it holds a person's joints, in the right --layout and not normalised, or name them with --skeleton"


def check_human(positions: Array, rest: Array | None, vouched_for: bool) -> None:
    """Joints that weren't captured are NaN, and pass. So does any shape, if the user has named its joints."""
    spans = bones(positions[:: len(positions) // 1000 + 1])
    sizes = length(spans)
    usual = median(sizes)
    if np.nanmin(usual[_LIMBS][::2] + usual[_LIMBS][1::2]) < 1e-9:
        raise SkeletonError("has limbs of no length; export it with its skeleton's offsets")
    with np.errstate(divide="ignore", invalid="ignore"):
        stretch = np.nanmean(median(abs(sizes - usual))[_LIMBS] / usual[_LIMBS])
        if stretch > 0.18:
            raise SkeletonError(f"is not a human body: its bones keep changing length; {_FIX}")
        if not vouched_for and (_is_misshapen(usual) or (rest is None and _is_crossed(spans))):
            raise SkeletonError(f"is not a human body: its proportions are far from a person's; {_FIX}")
    if not vouched_for and _is_four_legged(spans, usual, rest):
        raise SkeletonError("is not a human body: it stands on four legs; only people are described")


def _is_misshapen(usual: Array) -> bool:
    """The ranges leave room for cartoons."""
    upper_arm, forearm, thigh, shin = (usual[pair].mean() for pair in (UPPER_ARMS, FOREARMS, THIGHS, SHINS))
    arm, leg = upper_arm + forearm, thigh + shin
    ratios = [
        (np.nansum(abs(np.log(usual[_LIMBS][::2] / usual[_LIMBS][1::2]))), 0, 0.9),  # the two sides' unlikeness
        (upper_arm / forearm, 0.45, 2.6),
        (thigh / shin, 0.5, 2.1),
        (arm / leg, 0.28, 2.5),
        (usual[TRUNK] / leg, 0.22, 2.2),
        (usual[HIP_LINE] / leg, 0.04, 1),
        (usual[HIP_LINE] / usual[TRUNK], 0.06, 2),
        (usual[SHOULDER_LINE] / arm, 0.15, 2),
    ]
    return any(ratio < least or ratio > most for ratio, least, most in ratios)


def _is_crossed(spans: Array) -> bool:
    """For loose points: shoulders and hips that don't lie across the trunk, one above the other."""
    spine, shoulders, hips = (unit(spans[:, bone]) for bone in (TRUNK, SHOULDER_LINE, HIP_LINE))
    return bool(median(dot(shoulders, hips)) < 0.4 or median(abs(dot(spine, shoulders)) + abs(dot(spine, hips))) > 0.8)


def _is_four_legged(spans: Array, usual: Array, rest: Array | None) -> bool:
    """All four limbs at right angles to the trunk: throughout, and at rest too or under a very long back."""

    def on_all_fours(spans: Array) -> Array:
        limbs = np.concatenate([spans[:, UPPER_ARMS] + spans[:, FOREARMS], spans[:, THIGHS] + spans[:, SHINS]], axis=1)
        along_trunk = abs(dot(unit(limbs), unit(spans[:, [TRUNK]]))).reshape(-1, 2, 2).mean(axis=2).max(axis=1)
        arms, legs = unit(limbs[:, :2]), unit(limbs[:, 2:])
        return (along_trunk < 0.7) & (dot(arms, legs).mean(axis=1) > 0.2)

    long_backed = usual[TRUNK] > 0.8 * (usual[THIGHS] + usual[SHINS]).mean()
    built_so = rest is not None and bool(on_all_fours(bones(rest[None]))[0])
    share = on_all_fours(spans).mean()
    return bool((built_so and share > 0.5) or (long_backed and share > 0.8) or (built_so and long_backed))

"""Correct what a skeleton's shape suggests, where its names pick out sound limbs.

Proportions alone can take a collarbone for an upper arm, or a cartoon's long ears for its arms.
"""

from collections.abc import Iterator

from kinescribe.motion.body.rig.names import is_named, named_side, roles_by_name
from kinescribe.motion.body.rig.shape import Tree
from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import LIMBS, SIDES
from kinescribe.motion.kinematics.quantiles import median
from kinescribe.motion.kinematics.take import with_descendants

_Limb = tuple[int, int, int]
"""A limb's three joints, such as the shoulder, the elbow and the wrist."""


def corrected_by_names(roles: dict[str, int], tree: Tree) -> dict[str, int]:
    """The roles found by shape, which may be none, with each pair of limbs that the names correct."""
    corrected = dict(roles)
    for limb, parts in LIMBS.items():
        joints = [f"{side}_{part}" for side in SIDES for part in parts]
        if roles and all(_names_agree(tree, limb, *(roles[f"{side}_{part}"] for part in parts[:2])) for side in SIDES):
            continue
        hinges = {roles[f"{side}_{parts[1]}"] for side in SIDES} if roles else set()
        left, right = (next(_named_limbs(tree, limb, side, hinges), None) for side in SIDES)
        if left and right:
            corrected |= zip(joints, (*left, *right), strict=True)
    return corrected


def named_head(roles: dict[str, int], tree: Tree) -> int | None:
    """The joint called head, if it hangs from the chest. By shape alone, a long cape could pass for it."""
    right = tree.ancestors(roles["right_shoulder"])
    chest = next((joint for joint in tree.ancestors(roles["left_shoulder"]) if joint in right), None)
    above = [] if chest is None else with_descendants(tree.parents, [chest])
    return next((joint for joint in above if is_named(tree.names[joint], "head")), None)


def _names_agree(tree: Tree, limb: str, top: int, hinge: int) -> bool:
    """Whether a limb's top and hinge are named so. Its end isn't checked: some rigs' "hand" is mid-forearm."""
    if not is_named(tree.names[hinge], LIMBS[limb][1]) or is_named(tree.names[top], LIMBS[limb][1]):
        return False
    named_top = _top_above(tree, limb, hinge)
    return named_top is None or named_top == top or named_top in tree.ancestors(top)


def _top_above(tree: Tree, limb: str, hinge: int) -> int | None:
    line = tree.ancestors(hinge)[::-1]
    place = roles_by_name([tree.names[joint] for joint in line]).get(
        f"{named_side(tree.names[hinge])}_{LIMBS[limb][0]}"
    )
    return None if place is None else line[place]


def _named_limbs(tree: Tree, limb: str, side: str, likeliest: set[int]) -> Iterator[_Limb]:
    """Each limb of likely proportions that the names suggest. Controls and copies may share its names."""
    _, hinge_name, end_name = LIMBS[limb]
    own = [joint for joint, name in enumerate(tree.names) if named_side(name) == side]
    hinges, ends = ([joint for joint in own if is_named(tree.names[joint], part)] for part in (hinge_name, end_name))
    for hinge in sorted(hinges, key=lambda joint: joint not in likeliest)[:8]:
        if (top := _top_above(tree, limb, hinge)) is None:
            continue
        below = [end for end in ends if hinge in tree.ancestors(end)]
        # Under inverse kinematics, the foot may hang from the root and not from the shin.
        for end in [*below[:4], *tree.longest_chain(hinge)[1:4], *ends[:8]]:
            upper, lower = _bone(tree, top, hinge), _bone(tree, hinge, end)
            if 0.5 * lower < upper < 2.1 * lower:
                yield top, hinge, end


def _bone(tree: Tree, base: int, tip: int) -> float:
    """The distance between two joints, or 0 if it varies or the chain between them is bent."""
    spans = length(tree.poses[:, tip] - tree.poses[:, base])
    span, line = float(median(spans)), [tip, *tree.ancestors(tip)]
    is_bent = base in line and tree.bones[line[: line.index(base)]].sum() > 1.08 * span
    return 0 if is_bent or median(abs(spans - span)) > 0.1 * span else span

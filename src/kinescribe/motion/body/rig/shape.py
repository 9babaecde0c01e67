"""Find arms, legs and head from a skeleton's branching and proportions. Names only break ties."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from kinescribe.motion.body.rig.names import is_named
from kinescribe.motion.kinematics.geometry import length
from kinescribe.motion.kinematics.joints import LIMBS, SIDES, Array
from kinescribe.motion.kinematics.quantiles import median, quantile

# Typical ratios: upper bone to lower bone, then the pair's spacing and the hand or foot to the limb's length.
_PROPORTIONS = {"arm": (1.2, 0.62, 0.2), "leg": (1.02, 0.23, 0.22)}
_WORST_FIT = 25.0
_LONGEST_CHAIN = 14
_MOST_PAIRS = 12


@dataclass(frozen=True)
class _Pair:
    """Two chains of like length that leave one joint."""

    fork: int
    chains: tuple[list[int], list[int]]
    reach: float


class Tree:
    """A hierarchy, measured in some poses."""

    def __init__(self, names: Sequence[str], parents: Sequence[int], poses: Array) -> None:
        self.names, self.parents, self.poses = names, parents, poses
        own_parents = [number if parent < 0 else parent for number, parent in enumerate(parents)]
        spans = length(poses - poses[:, own_parents])
        self.bones = median(spans)
        # A control or a prop drifts from its parent; a bone keeps its length.
        self.bones[median(abs(spans - self.bones)) > 0.15 * self.bones] = 0
        self.children: list[list[int]] = [[] for _ in parents]
        self.reach = self.bones.copy()
        for number in reversed(range(len(parents))):
            if (parent := parents[number]) >= 0:
                self.children[parent].insert(0, number)
                self.reach[parent] = max(self.reach[parent], self.bones[parent] + self.reach[number])

    def longest_chain(self, number: int) -> list[int]:
        chain = [number]
        while self.children[chain[-1]]:
            chain.append(max(self.children[chain[-1]], key=lambda child: self.reach[child]))
        return chain

    def ancestors(self, number: int) -> list[int]:
        found = []
        while (number := self.parents[number]) >= 0:
            found.append(number)
        return found

    def distance(self, first: int, second: int) -> float:
        return float(median(length(self.poses[:, first] - self.poses[:, second])))


def roles_by_shape(tree: Tree) -> dict[str, int]:
    """Canonical joint to joint number, or nothing. Which chain is called left is still arbitrary."""
    pairs = _limb_pairs(tree)
    fits = {(limb, number): _fit_pair(tree, pair, limb) for number, pair in enumerate(pairs) for limb in LIMBS}
    bodies = []
    for arm_number, arms in enumerate(pairs):
        for leg_number, legs in enumerate(pairs):
            (arm_cost, arm_roles), (leg_cost, leg_roles) = fits["arm", arm_number], fits["leg", leg_number]
            if max(arm_cost, leg_cost) > _WORST_FIT or not _make_one_body(tree, arms, legs):
                continue
            roles = arm_roles | leg_roles
            head = _head(tree, arms, legs)
            if head is not None:
                roles["head"] = head
            upside_down = arms.fork in tree.ancestors(legs.fork)
            size = (arms.reach + legs.reach) / (2 * pairs[0].reach)
            bodies.append((arm_cost + leg_cost + 5 * upside_down + 3 * (head is None) - 20 * size, roles))
    return min(bodies, key=lambda body: body[0])[1] if bodies else {}


def _limb_pairs(tree: Tree) -> list[_Pair]:
    forks = []
    for fork, children in enumerate(tree.children):
        longest = sorted(children, key=lambda child: -tree.reach[child])[:6]
        for first, second in combinations(longest, 2):
            if tree.reach[second] > 0.4 * tree.reach[first]:  # a hand may hold a sword
                chains = tree.longest_chain(first), tree.longest_chain(second)
                if min(map(len, chains)) >= 3:
                    forks.append(_Pair(fork, chains, tree.reach[second]))
    forks.sort(key=lambda pair: -pair.reach)
    return [pair for pair in forks if pair.reach > 0.35 * forks[0].reach][:_MOST_PAIRS]


def _make_one_body(tree: Tree, arms: _Pair, legs: _Pair) -> bool:
    if len({[fork, *tree.ancestors(fork)][-1] for fork in (arms.fork, legs.fork)}) > 1:
        return False
    arm_joints, leg_joints = ({*pair.chains[0], *pair.chains[1]} for pair in (arms, legs))
    return not (arm_joints & leg_joints or arms.fork in leg_joints or legs.fork in arm_joints)


def _fit_pair(tree: Tree, pair: _Pair, limb: str) -> tuple[float, dict[str, int]]:
    left, right = (_fit_chain(tree, *chains, limb) for chains in (pair.chains, pair.chains[::-1]))
    if not (left and right):
        return np.inf, {}
    # Rigs are nearly always built alike on both sides, so the same places in each chain are preferred.
    options = [(left[places] + right[places], places, places) for places in left.keys() & right.keys()]
    apart = min(left, key=left.__getitem__), min(right, key=right.__getitem__)
    total, *chosen = min([*options, (left[apart[0]] + right[apart[1]] + 3, *apart)])
    roles, sizes = dict[str, int](), []
    for side, chain, places in zip(SIDES, pair.chains, chosen, strict=True):
        joints = [chain[at] for at in places]
        sizes.append([tree.distance(*bone) for bone in pairwise(joints)])
        roles |= {f"{side}_{role}": joint for role, joint in zip(LIMBS[limb], joints, strict=True)}
    lopsided = np.log(np.divide(*np.maximum(sizes, 1e-12))) / 0.12
    return total / 2 + float(lopsided @ lopsided), roles


def _fit_chain(tree: Tree, chain: list[int], twin: list[int], limb: str) -> dict[tuple[int, ...], float]:
    """The cost of taking each three places in the chain as the limb's joints. Lower is likelier."""
    ratio, spacing, extremity = _PROPORTIONS[limb]
    along, twin_along = np.cumsum(tree.bones[chain]), np.cumsum(tree.bones[twin])
    reach = min(along[-1], twin_along[-1])
    places = range(min(len(chain), _LONGEST_CHAIN))
    named = [[is_named(tree.names[chain[at]], role) for role in LIMBS[limb]] for at in places]
    fans_out = [sum(len(tree.longest_chain(digit)) > 2 for digit in tree.children[chain[at]]) > 1 for at in places]
    poses = tree.poses[:, chain[: len(places)]]
    opposite = np.array(twin)[abs(twin_along - along[places, None]).argmin(axis=1)]
    widths = median(length(poses - tree.poses[:, opposite])).tolist()
    shortest = quantile(length(poses[:, :, None] - poses[:, None]), 0.1).tolist()
    along, bones = along.tolist(), tree.bones[chain].tolist()
    costs: dict[tuple[int, ...], float] = {}
    for top, hinge, end in combinations(places, 3):
        upper, lower = along[hinge] - along[top], along[end] - along[hinge]
        if min(upper, lower) <= 0.1 * reach:
            continue
        whole = upper + lower
        folding = 1 - (shortest[top][hinge] + shortest[hinge][end]) / whole
        skipped = sum(bone > 0.02 * whole for bone in bones[top + 1 : end + 1]) - 2
        costs[top, hinge, end] = (
            (math.log(upper / lower / ratio) / 0.22) ** 2
            + _forgiving((widths[top] / whole - spacing) / 0.14)
            + _forgiving(((reach - along[end]) / whole - extremity) / 0.17)
            + (folding / 0.03) ** 2 * (skipped > 0)
            + 1.0 * skipped
            + 8 * any(fans_out[top:end])
            + 2 * (not tree.children[chain[end]])
            - 2.0 * (named[top][0] + named[hinge][1] + named[end][2])
        )
    return costs


def _forgiving(deviations: float) -> float:
    """A robust loss: near the square for a small error, and far less for a cartoon's huge hands."""
    return 4 * math.log1p(deviations * deviations / 4)


def _head(tree: Tree, arms: _Pair, legs: _Pair) -> int | None:
    taken = {chain[0] for pair in (arms, legs) for chain in pair.chains}
    taken |= {legs.fork, *tree.ancestors(legs.fork)}
    necks = [child for child in tree.children[arms.fork] if child not in taken]
    if not necks:
        return None
    chain = tree.longest_chain(max(necks, key=lambda neck: tree.reach[neck]))
    return next((joint for joint in chain if is_named(tree.names[joint], "head")), chain[max(len(chain) - 2, 0)])

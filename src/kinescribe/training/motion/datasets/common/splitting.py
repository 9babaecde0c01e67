"""Seeded splits that keep each performer, or else each take, on one side."""

import hashlib
from collections.abc import Mapping

from kinescribe.training.motion.labels.splits import Split


def draw_splits(
    sizes: Mapping[str, int], shares: Mapping[Split, float], seed: int, most_held_out: float
) -> dict[str, Split]:
    """Each group's split. `sizes` counts its takes, and `shares` are those of validation and test.

    A split that no group fits into takes the smallest, unless more than `most_held_out` would then be held out.
    """
    # An order by hash, unlike a shuffle, changes little when takes are added.
    left = sorted(sizes, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode(errors="replace")).digest())
    total, held_out = sum(sizes.values()), 0
    splits: dict[str, Split] = dict.fromkeys(sizes, "train")
    for split, share in shares.items():
        chosen, room = [], round(share * total)
        for name in left:
            if sizes[name] <= room:
                chosen.append(name)
                room -= sizes[name]
        if not chosen and left:
            chosen = [min(left, key=sizes.__getitem__)]
        size = sum(sizes[name] for name in chosen)
        if held_out + size <= most_held_out * total:
            held_out += size
            splits |= dict.fromkeys(chosen, split)
            left = [name for name in left if splits[name] == "train"]
    return splits

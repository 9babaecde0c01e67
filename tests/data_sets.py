"""Folders of motion with sentences, played by the procedural performer."""

import csv
from dataclasses import dataclass

from takes import REST_SECONDS, perform, style

from kinescribe.performer import gaits, gestures, moves, to_bvh
from kinescribe.performer.puppet import Posed

MOVES = {
    "walk": ("walks forward", lambda seed: gaits.walk(style(seed), 2.5, speed=1.3)),
    "wave": ("waves with the left hand", lambda seed: gestures.wave(style(seed), "left", 3)),
    "kick": ("kicks with the right leg", lambda seed: moves.kick(style(seed), "right")),
    "jump": ("jumps", lambda seed: moves.jump(style(seed))),
    "squat": ("squats", lambda seed: moves.squat(style(seed))),
}


@dataclass
class Played:
    posed: Posed
    sentence: str
    stretches: list
    """(action, sentence, start, end) of each move."""


def play(actions, seed=0):
    parts = [MOVES[action][1](100 * seed + number) for number, action in enumerate(actions)]
    stretches, start = [], REST_SECONDS
    for action, part in zip(actions, parts, strict=True):
        stretches.append((action, f"a person {MOVES[action][0]}", round(start, 2), round(start + part.seconds, 2)))
        start += part.seconds + REST_SECONDS
    return Played(perform(*parts), "a person " + " then ".join(MOVES[action][0] for action in actions), stretches)


def plays(count, length=1):
    """Takes of `length` moves each, going round MOVES."""
    names = list(MOVES)
    return [play([names[(seed + step) % len(names)] for step in range(length)], seed) for seed in range(count)]


def write_table(path, rows):
    """From dicts with the same keys."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def own_folder(folder, count=10, length=1, timed=False, performers=0, splits=None):
    """BVH files and sentences.csv: a row for each take, or if `timed` for each move. `splits` go round the takes."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for number, played in enumerate(plays(count, length)):
        take = {"file": f"take{number:02}.bvh"}
        (folder / take["file"]).write_text(to_bvh(played.posed))
        take |= {"performer": f"s{number % performers}"} if performers else {}
        take |= {"split": splits[number % len(splits)]} if splits else {}
        if timed:
            rows += [
                take | dict(zip(("action", "sentence", "start", "end"), one, strict=True)) for one in played.stretches
            ]
        else:
            rows.append(take | {"sentence": played.sentence})
    write_table(folder / "sentences.csv", rows)
    return folder

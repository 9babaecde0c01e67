"""A clip's names as weighted words. A phrase that names actions also gives those, as words that start with @."""

from collections.abc import Iterable
from pathlib import PurePath

from kinescribe.english.names import key_of, words_in
from kinescribe.library.language.query import phrases_in

Words = dict[str, float]

_OF_A_PACK, _FOLDERS = 0.75, (0.8, 0.7, 0.6)
"""The weights of the name of a file of several clips, and of the nearest folders, against a clip's own name."""
_ONE_ACTION, _ONE_OF_SEVERAL = 1.0, 0.85
_LONGEST_WORD = 30


def names_of(path: PurePath, clip: str | None, clips: int) -> list[tuple[str, float]]:
    """Each name with its weight, the nearest first."""
    folders = zip(reversed(path.parent.parts[1:]), _FOLDERS, strict=False)
    return [*[(clip or "", 1.0)] * bool(clip), (path.stem, 1.0 if clips == 1 else _OF_A_PACK), *folders]


def without_rig(name: str) -> str:
    """Blender exports `Run` as `Armature|Run`."""
    return name.rpartition("|")[2] or name


def words_of(names: Iterable[tuple[str, float]]) -> Words:
    found: Words = {}
    for name, weight in names:
        words = [word for word in words_in(name) if len(word) <= _LONGEST_WORD]
        own = dict.fromkeys(map(key_of, words), 1.0)
        for actions, _ in phrases_in(words):
            for action in actions:
                own[f"@{action}"] = max(own.get(f"@{action}", 0), _ONE_ACTION if len(actions) == 1 else _ONE_OF_SEVERAL)
        found |= {word: max(weight * share, found.get(word, 0)) for word, share in own.items()}
    return found

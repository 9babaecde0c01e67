"""Points with names, of markers or of joints: one take for each subject among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kinescribe.motion.kinematics.joints import JOINTS, Array
from kinescribe.motion.kinematics.limits import MAX_PERFORMERS, check_count
from kinescribe.motion.kinematics.take import Take
from kinescribe.motion.readers.markers.labelled.landmarks import subject_of, without_strays
from kinescribe.motion.readers.markers.takes import Subject, takes_of_subject
from kinescribe.motion.readers.points.coordinates import columns_of
from kinescribe.motion.readers.points.takes import Clock

_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_FEWEST_POINTS = 6


def takes_of_named_points(
    points: Array,
    visibility: Array | None,
    names: list[str],
    clock: Clock,
    units: str = "",
    up: str | None = None,
    right_handed: bool = False,
) -> list[Take]:
    """Lost markers become NaN in `points` itself. `right_handed` is for formats whose axes are known to be."""
    names = _with_subjects_first(names)
    labels = without_strays(names)
    known = Counter(prefix for label in labels if (prefix := subject_of(label)) is not None)
    prefixes = [prefix for prefix, count in known.items() if count >= _FEWEST_POINTS] or [""]
    check_count(len(prefixes), MAX_PERFORMERS, "performers")
    owners = [max((prefix for prefix in prefixes if name.startswith(prefix)), key=len, default=None) for name in labels]
    if len(prefixes) == 1:  # markers that were left unlabelled have no subject's name
        loose = [":" not in label and subject_of(label) is None for label in labels]
        owners = [prefixes[0] if is_loose else owner for owner, is_loose in zip(owners, loose, strict=True)]
    takes, metres = [], _METRES.get(units.strip().lower())
    for prefix in prefixes:
        own = [number for number, owner in enumerate(owners) if owner == prefix]
        seen = None if visibility is None else columns_of(visibility, own)
        own_names, own_labels = [names[at] for at in own], [labels[at] for at in own]
        found = takes_of_subject(
            Subject(columns_of(points, own), seen, own_names, own_labels, clock, metres, right_handed)
        )
        for take in found:
            performer = prefix.strip(" :_.-|") if take is found[0] and prefix else _shared_subject(take.names)
            takes.append(replace(take, performer=performer or None, up=up, metres_per_unit=metres))
    return takes


def _shared_subject(names: Sequence[str]) -> str | None:
    """What most of a body's unknown labels have before a colon."""
    subjects = Counter(name.rpartition(":")[0] for name in names if name not in JOINTS)
    return next((subject for subject, count in subjects.items() if 2 * count > subjects.total()), None)


def _with_subjects_first(names: list[str]) -> list[str]:
    """A second subject's labels may be the first's over again, or end in a number: LASI_2."""
    seen, split = Counter[str](), []
    for name in names:
        seen[name] += 1
        found = re.fullmatch(r"(.+)[_.-](\d+)" if subject_of(name) is not None else r"(.+?)[_.-]?(\d+)", name)
        split.append((found[2], found[1]) if found else (str(seen[name]) * (seen[name] > 1), name))
    sizes = Counter(number for number, label in split if number and subject_of(label) is not None)
    return [
        f"{number}:{label}" if sizes[number] >= _FEWEST_POINTS else name
        for name, (number, label) in zip(names, split, strict=True)
    ]

"""What markers' labels stand for: van Sint Jan's anatomical codes, the big makers' own, and plain words."""

import re
from collections import Counter
from functools import lru_cache

from kinescribe.motion.body.rig.names import KNOWN_NAMES, SIDE_WORDS, words_of
from kinescribe.motion.kinematics.limits import MAX_JOINTS

Landmarks = dict[tuple[str, str], list[int]]
"""(side, landmark) to its markers."""


def _beside(joint: str, where: str) -> str:
    """A joint's name with a word for its outer or inner side, either way round."""
    words = {"outer": "l lat lateral out outer", "inner": "m med medial in inner"}[where].split()
    return " ".join(f"{name}{word} {word}{name}" for name in joint.split() for word in words)


_LABELS = {
    "front of pelvis": "asi asis ias sias",
    "front of waist": "fwt waistfront",
    "back of pelvis": "psi psis ips sips bwt waistback",
    "hip": "hjc hip gtr gtro ftc troc troch trochanter",
    "outer knee": f"kne knee lfc fle flc {_beside('kne knee', 'outer')}",
    "inner knee": f"knm kni mfc fme fmc {_beside('kne knee', 'inner')}",
    "knee": "kjc",
    "outer ankle": f"ank ankle fal {_beside('ank ankle mal malleolus', 'outer')}",
    "inner ankle": f"med tam {_beside('ank ankle mal malleolus', 'inner')}",
    "ankle": "ajc",
    "heel": "hee hel heel heelback cal calc fcc",
    "toe": "toe toetip toein toemed fm2 fm1 bigtoe forefoot2",
    "shoulder top": "sho shoulder shouldertop acr acromium acromion sae saj sat caj",
    "shoulder": "sjc",
    "outer elbow": f"elb elbow lel hle {_beside('elb elbow', 'outer')}",
    "inner elbow": f"mel hme {_beside('elb elbow', 'inner')}",
    "elbow": "ejc",
    "wrist": "wra wrb wrr wru wri wrist iwr owr faradius faulna wristradius wristulna rsp usp uhe wjc "
    f"{_beside('wri wrist', 'outer')} {_beside('wri wrist', 'inner')}",
    "hand": "fin hand handout hand2 hm2",
    "thigh": "thighupper thighfront thighrear thigh1 thigh2 thigh3 thigh4 th1 th2 th3 th4",
    "shank": "shankupper shankfront shankrear shank1 shank2 shank3 shank4 sk1 sk2 sk3 sk4 tb1 tb2 tb3",
}
_LANDMARKS = {label: landmark for landmark, labels in _LABELS.items() for label in labels.split()}
_SACRUM = ("sacr", "sacrum", "sacral", "vsacral", "vsac", "waistback")
_ALSO_JOINTS = KNOWN_NAMES | {"toe", "bigtoe", "heel", "toetip", "hand2", "thigh1", "thigh2"}
_KNOWN = _LANDMARKS.keys() | KNOWN_NAMES


def _exactly(name: str) -> tuple[str, str] | None:
    """The side and the label, if the name is that and no more."""
    words = [word for word in words_of(name) if word != "study"]
    if (joined := "".join(words)) in _SACRUM:
        return "", joined
    for place, word in enumerate(words):
        if word in SIDE_WORDS and (label := "".join(words[:place] + words[place + 1 :])) in _KNOWN:
            return SIDE_WORDS[word], label
    found = re.fullmatch(r"(left|right|l|r)(.+)", joined)
    return (SIDE_WORDS[found[1]], found[2]) if found and found[2] in _KNOWN else None


@lru_cache(4 * MAX_JOINTS)
def _parse(name: str) -> tuple[str, str, str] | None:
    """The subject's prefix, the side and the label."""
    for start in [0, *(found.end() for found in re.finditer(r"[\W_]+|[a-z\d](?=[A-Z])", name[:200]))]:
        if name[start : start + 1].isalpha() and ":" not in name[start:] and (known := _exactly(name[start:])):
            return name[:start], *known
    return None


def subject_of(name: str) -> str | None:
    """The prefix of a known marker or joint, which may be empty."""
    return found[0] if (found := _parse(name)) else None


def without_strays(names: list[str]) -> list[str]:
    """Without a last word that half of them share, or a letter before a label that is otherwise lacking."""
    split = [re.fullmatch(r"(.+)[\W_]([A-Za-z]\w*?)", name[:200]) for name in names]
    shared = Counter(found[2] for found in split if found and not _parse(found[0]) and _parse(found[1]))
    endings = Counter(found[2] for found in split if found)
    strays = {ending for ending, count in shared.items() if count > 1 and 2 * endings[ending] >= len(names)}
    names = [found[1] if found and found[2] in strays else name for name, found in zip(names, split, strict=True)]
    present = set(map(_parse, names))

    def trimmed(name: str) -> str:
        shorter = re.sub(r"(^|[:_. ])[A-Za-z](?=[LR][_.]?[A-Za-z]\w+$)", r"\1", name[:200], count=1)
        return shorter if not _parse(name) and _parse(shorter) and _parse(shorter) not in present else name

    return list(map(trimmed, names))


def are_markers(names: list[str]) -> bool:
    """Whether the names are those of markers on the skin, and not of joints."""
    parsed = [found[1:] for name in names if (found := _parse(name))]
    return sum(label not in _ALSO_JOINTS and (label in _LANDMARKS or not side) for side, label in parsed) >= 2


def limb_of(landmark: str) -> str:
    return "arm" if any(word in landmark for word in ("shoulder", "elbow", "wrist", "hand")) else "leg"


def find_landmarks(names: list[str]) -> Landmarks:
    parsed = {number: found[1:] for number, name in enumerate(names) if (found := _parse(name))}
    landmarks: Landmarks = {}
    for number, (side, label) in parsed.items():
        is_collarbone = label == "shoulder" and (side, "shouldertop") in parsed.values()
        if not is_collarbone and (landmark := _LANDMARKS.get(label) if side else "back of pelvis"):
            landmarks.setdefault((side, landmark), []).append(number)
    return landmarks

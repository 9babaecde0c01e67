"""What the labels of common marker sets stand for: Plug-in Gait, CMU, HDM05, OpenSim, OpenCap, IOR and OptiTrack."""

import re

from kinescribe.motion.rig.names import KNOWN_NAMES, SIDE_WORDS, words_of

_LABELS = {
    "front of pelvis": "asi asis ias",
    "front of waist": "fwt waistfront",
    "back of pelvis": "psi psis ips bwt waistback",
    "hip": "hjc hip gtr gtro ftc troc trochanter",
    "outer knee": "kne knee kneelat kneelateral kneeout latknee lfc fle lknee",
    "inner knee": "knm knem kneem kneemed kneemedial kneein medknee mfc fme mknee mkne",
    "knee": "kjc",
    "outer ankle": "ank ankle anklelat anklelateral ankleout latank latmal lmal fal lankle",
    "inner ankle": "med ankm anklem anklemed anklemedial anklein medank medmal mmal tam mankle mank",
    "ankle": "ajc",
    "heel": "hee heel cal calc fcc",
    "toe": "toe toetip toein toemed fm2 fm1 bigtoe",
    "shoulder top": "sho shoulder shouldertop acr acromium acromion sae caj",
    "shoulder": "sjc",
    "outer elbow": "elb elbow elbowout elbowlat lel hle lelbow",
    "inner elbow": "elbm elbowin elbowmed mel hme melbow",
    "elbow": "ejc",
    "wrist": "wra wrb wri wrist wristmed wristlat wristin wristout iwr owr faradius faulna rsp usp lwrist mwrist wjc",
    "hand": "fin hand handout hm2",
    "thigh": "thighupper thighfront thighrear thigh1 thigh2 thigh3 thigh4 th1 th2 th3 th4",
    "shank": "shankupper shankfront shankrear shank1 shank2 shank3 shank4 sk1 sk2 sk3 sk4 tb1 tb2 tb3",
}
_LANDMARKS = {label: landmark for landmark, labels in _LABELS.items() for label in labels.split()}
_SACRUM = ("sacr", "sacrum", "sacral", "vsacral", "vsac")
_ALSO_JOINTS = KNOWN_NAMES | {"toe", "bigtoe", "heel", "toetip"}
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


def _parse(name: str) -> tuple[str, str, str] | None:
    """The subject's prefix, the side and the label."""
    for start in [0, *(found.end() for found in re.finditer(r"[\W_]+|[a-z\d](?=[A-Z])", name[:200]))]:
        if name[start : start + 1].isalpha() and ":" not in name[start:] and (known := _exactly(name[start:])):
            return name[:start], *known
    return None


def subject_of(name: str) -> str | None:
    """The prefix of a known marker or joint, which may be empty."""
    return found[0] if (found := _parse(name)) else None


def find_landmarks(names: list[str]) -> dict[tuple[str, str], list[int]]:
    """(side, landmark) to its markers. Nothing, if the names are those of joints and not of markers on the skin."""
    parsed = {number: found[1:] for number, name in enumerate(names) if (found := _parse(name))}
    if sum(label not in _ALSO_JOINTS and (label in _LANDMARKS or not side) for side, label in parsed.values()) < 2:
        return {}
    landmarks: dict[tuple[str, str], list[int]] = {}
    for number, (side, label) in parsed.items():
        if landmark := _LANDMARKS.get(label) if side else "back of pelvis":
            landmarks.setdefault((side, landmark), []).append(number)
    return landmarks

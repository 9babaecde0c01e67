"""Put the markers of a well-known set on a canonical body, as a lab would: a little off, wobbling, and with gaps."""

import numpy as np

from kinescribe.motion.kinematics.geometry import across, dot, length, middle, smoothed, trunk, unit
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, HIPS, JOINTS, SHOULDERS, Array

Tracks = dict[str, Array]
"""A label to (frames, 3), in millimetres with Z up."""
Random = np.random.Generator

# For each segment, its markers: centimetres up from its lower joint (or from the middle of its pair), out, and ahead.
_MIDLINE = {
    "pelvis": {"SACR": (10, 0, -14)},
    "chest": {"C7": (10, 0, -8), "CLAV": (3, 0, 6), "STRN": (-14, 0, 12), "T10": (-19, 0, -13), "TV2": (4, 0, -11)},
    "head": {"TOP": (35, 0, 1)},
}
_PAIRED = {
    "pelvis": {"ASI": (8, 12.5, 6), "PSI": (11, 5, -13), "FWT": (9, 14, 7), "BWT": (11, 10, -11), "FTC": (-1, 18, -2)},
    "chest": {"SHO": (5, 19, -1), "BAK": (-7, 10, -13)},
    "head": {"FHD": (27, 7, 8), "BHD": (25, 7, -8)},
    "upper arm": {"UPA": (14, 5, -1), "ELB": (0, 4, -1), "MEL": (0, -4, -1)},
    "forearm": {"FRM": (12, 4, 0), "WRA": (0, 0, 3.5), "WRB": (0, 0, -3.5), "FIN": (-8, 2.5, 0)},
    "thigh": {"THI": (18, 8, 2), "KNE": (0, 6, 0), "KNM": (0, -6, 0)}
    | {"TH1": (25, 7, 5), "TH2": (14, 6, 5), "TH3": (15, 8, -2), "TH4": (26, 9, -2)},
    "shank": {"TIB": (16, 6, 0), "SHN": (24, 0, 5), "TTC": (34, 0, 5), "FAX": (35, 6, -2), "ANK": (0, 4.5, -1)}
    | {"TAM": (1, -4, 1), "SK1": (27, 5, 4), "SK2": (15, 4, 4), "SK3": (16, 6, -3), "SK4": (28, 7, -3)},
    "foot": {"HEE": (-3, 0, -7), "TOE": (-3, 0, 13), "MT5": (-5, 5, 10), "FM1": (-4, -4, 13)},
}
_TRUNK_AND_HEAD = "C7 T10 CLAV STRN FHD BHD"
SUITS = {
    "Plug-in Gait": f"ASI PSI THI KNE TIB ANK HEE TOE SHO UPA ELB FRM WRA WRB FIN {_TRUNK_AND_HEAD}",
    "Animation": "FWT BWT THI KNE SHN ANK HEE TOE MT5 SHO BAK UPA ELB WRA WRB FIN C7 STRN FHD BHD TOP",
    "IOR": "ASI PSI FTC KNE KNM TTC FAX ANK TAM HEE FM1 MT5 SHO ELB MEL WRA WRB FIN C7 TV2 T10 CLAV STRN",
    "Clusters": "ASI SACR TH1 TH2 TH3 SK1 SK2 SK3 HEE TOE MT5 SHO UPA ELB WRA WRB STRN FHD TOP",
    "Sparse": "ASI SACR KNE ANK TOE SHO ELB WRA",
    "Helen Hayes, legs": "ASI SACR THI KNE TIB ANK HEE TOE",
    "CAST, legs and trunk": "ASI PSI TH1 TH2 TH3 TH4 KNE SK1 SK2 SK3 SK4 ANK HEE FM1 MT5 SHO C7 CLAV T10",
}
_MILLIMETRES = 1000 * ADULT_LEG_METRES
_UP = np.array([0.0, 1, 0])


def suited(positions: Array, suit: str, random: Random) -> Tracks:
    """`positions` are a canonical body's."""
    worn, girth, tracks = SUITS[suit].split(), random.uniform(0.9, 1.2), {}
    for letter, side, table in (("", "left", _MIDLINE), ("L", "left", _PAIRED), ("R", "right", _PAIRED)):
        for segment, (origin, up, left) in _segments(positions.astype(float), side).items():
            axes = np.stack([up, left * (1 if side == "left" else -1), np.cross(left, up)], axis=1)
            for label in [label for label in table.get(segment, ()) if label in worn]:
                place = np.multiply(table[segment][label], [1, girth, girth]) + random.normal(0, 0.7, 3)
                wobble = smoothed(random.normal(0, 1, origin.shape), 0.15)  # the skin's, about 3 mm
                tracks[letter + label] = origin * _MILLIMETRES + 10 * (place @ axes + wobble)
    return {label: track[:, [0, 2, 1]] * [1, -1, 1] for label, track in tracks.items()}


def _segments(positions: Array, side: str) -> dict[str, tuple[Array, Array, Array]]:
    """Each one's origin, and its axes up and to the left."""
    shoulder, elbow, wrist, hip, knee, ankle = (
        positions[:, number] for number, joint in enumerate(JOINTS) if joint.startswith(side)
    )
    hips, shoulders, spine = unit(across(positions, HIPS)), unit(across(positions, SHOULDERS)), unit(trunk(positions))
    thigh, shank, arm, forearm = map(unit, (hip - knee, knee - ankle, shoulder - elbow, elbow - wrist))
    knee_axis, elbow_axis = np.cross(thigh, shank) + 0.5 * hips, np.cross(forearm, arm) + 0.3 * shoulders
    segments = {
        "pelvis": (middle(positions, HIPS), unit(spine + 0.5 * _UP), hips),
        "chest": (middle(positions, SHOULDERS), spine, shoulders),
        "head": (middle(positions, SHOULDERS), unit(spine + unit(positions[:, -1] - middle(positions, HIPS))), hips),
        "upper arm": (elbow, arm, elbow_axis),
        "forearm": (wrist, forearm, elbow_axis),
        "thigh": (knee, thigh, knee_axis),
        "shank": (ankle, shank, knee_axis),
        "foot": (ankle, unit(shank + 0.7 * _UP), knee_axis),
    }
    return {
        name: (origin, up, unit(smoothed(left - up * dot(left, up)[:, None], 0.03)))
        for name, (origin, up, left) in segments.items()
    }


def cluttered(tracks: Tracks, random: Random) -> Tracks:
    """With gaps, two brief ghosts, three markers on the floor, and perhaps a stick in the right hand."""
    tracks = {label: track.copy() for label, track in tracks.items()}
    frames, start = len(tracks["LKNE" if "LKNE" in tracks else "LHEE"]), np.mean([*tracks.values()], axis=0)[0]
    clutter = {f"floor{n}": np.tile([*start[:2] + random.normal(0, 900, 2), 10], (frames, 1)) for n in range(3)}
    if "RWRA" in tracks and random.random() < 0.5:
        along = tracks["RWRA"] - tracks["RELB"]
        clutter |= {f"stick{n}": tracks["RWRA"] + along / length(along)[:, None] * 250 * n for n in (1, 2, 3)}
    for number in range(2):
        ghost = clutter[f"ghost{number}"] = np.full((frames, 3), np.nan)
        ghost[random.integers(frames) :][:6] = start + random.normal(0, 500, 3)
    for label in random.choice(list(tracks), 4):
        tracks[label][random.integers(1, frames) :][: random.integers(3, 12)] = np.nan
    return tracks | clutter


def unlabelled(tracks: Tracks, random: Random) -> Tracks:
    """In another order, too."""
    shuffled = random.permutation(list(tracks))
    return {f"*{number}": tracks[label] for number, label in enumerate(shuffled)}

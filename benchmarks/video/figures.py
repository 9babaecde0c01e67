"""A drawn person who acts out a performance, for films that need a body."""

import av
import cv2
import numpy as np
from scipy.spatial.transform import Rotation

SKIN, SHIRT, TROUSERS, HAIR = (226, 172, 140), (190, 50, 45), (45, 60, 110), (50, 32, 22)
RATE = 15


def projected(positions, degrees=0, size=(320, 240), middle=0.5, leg=0.33):
    """(frames, joints, 3) in pixels, with y down and z towards the camera. `leg` is a share of the picture's height."""
    turned = positions @ Rotation.from_euler("y", degrees, degrees=True).as_matrix().T
    turned = (turned - [np.median(turned[:, 6:8, 0]), turned[..., 1].min(), 0]) * leg * size[1]
    return turned * [1, -1, 1] + [middle * size[0], 0.9 * size[1], 0]


def room(size=(320, 240)):
    picture = np.full((size[1], size[0], 3), (205, 205, 195), np.uint8)
    picture[size[1] * 3 // 4 :] = (150, 140, 125)
    return picture


def draw(picture, joints, shirt=SHIRT):
    """Paint one of `projected`'s poses, which has the FACE point, from the back to the front."""
    leg = np.linalg.norm(joints[6] - joints[8]) * 2

    def limb(start, end, width, colour):
        ends = [tuple((16 * place[:2]).round().astype(int).tolist()) for place in (start, end)]
        cv2.line(picture, *ends, [0.7 * value for value in colour], max(round(width * leg) + 1, 1), cv2.LINE_AA, 4)
        cv2.line(picture, *ends, colour, max(round(width * leg) - 1, 1), cv2.LINE_AA, 4)

    neck, pelvis, head = joints[:2].mean(axis=0), joints[6:8].mean(axis=0), joints[12]
    up, ahead = (way * leg / np.linalg.norm(way) for way in (neck - pelvis, joints[13] - head))
    left = np.cross(ahead, up) / leg
    parts = [(joints[8 + side], joints[10 + side], 0.13, TROUSERS) for side in (0, 1)]
    parts += [(joints[6 + side], joints[8 + side], 0.19, TROUSERS) for side in (0, 1)]
    parts += [(joints[10 + side], joints[10 + side] + 0.16 * ahead - 0.05 * up, 0.1, HAIR) for side in (0, 1)]
    parts += [(0.6 * joints[side] + 0.4 * neck - 0.05 * up, joints[6 + side], 0.22, shirt) for side in (0, 1)]
    parts += [(joints[side], joints[2 + side], 0.12, shirt) for side in (0, 1)]
    parts += [(joints[2 + side], 1.2 * joints[4 + side] - 0.2 * joints[2 + side], 0.09, SKIN) for side in (0, 1)]
    parts += [(neck, head, 0.1, SKIN), (head - 0.03 * ahead + 0.05 * up, head - 0.03 * ahead + 0.06 * up, 0.22, HAIR)]
    parts += [(head + 0.02 * ahead + 0.02 * up, head + 0.03 * ahead - 0.04 * up, 0.18, SKIN)]
    parts += [(eye := head + 0.1 * ahead + 0.025 * up + way * left, eye, 0.025, HAIR) for way in (-0.04, 0.04)]
    parts += [((mouth := head + 0.1 * ahead - 0.06 * up) - 0.02 * left, mouth + 0.02 * left, 0.015, (150, 70, 70))]
    for part in sorted(parts, key=lambda part: part[0][2] + part[1][2]):
        limb(*part)
    return picture


def acted(performance, degrees=30, size=(320, 240), **placing):
    """The frames, at RATE."""
    return [draw(room(size), joints) for joints in projected(performance.with_face[::2], degrees, size, **placing)]


def filmed(path, frames):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", RATE, height=len(frames[0]), width=len(frames[0][0]))
        for frame in [*(av.VideoFrame.from_ndarray(picture, "rgb24") for picture in frames), None]:
            container.mux(stream.encode(frame))
    return path

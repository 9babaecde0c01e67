"""A picture of each person, to see who `p3` is, or to rename into a cast."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from kinescribe.description import Description
from kinescribe.files import make_folder, write_atomically
from kinescribe.film.frames import Film
from kinescribe.film.looks import LOOK_PIXELS


def write_portraits(description: Description, film: Path, folder: Path) -> None:
    """Each is from the middle of the track in which the person is seen longest and largest."""
    best = {}
    for track in sorted(description.tracks, key=lambda track: sum(box[4] for box in track.boxes)):
        best[track.person] = track.boxes[len(track.boxes) // 2]
    wanted = defaultdict(list)
    for person, (time, *box) in best.items():
        wanted[time - 0.001].append((person, box))  # stored times are rounded
    make_folder(folder)
    for time, frame in Film(film).frames_at(wanted):
        picture = frame.picture(LOOK_PIXELS)
        for person, box in wanted[time]:
            x, y, width, height = box * np.tile(picture.shape[1::-1], 2)
            edges = np.array([x - 0.35 * width, y - 0.2 * height, x + 1.35 * width, y + 1.7 * height])
            left, top, right, bottom = edges.clip(0).round().astype(int)
            _, content = cv2.imencode(".jpg", picture[top:bottom, left:right, ::-1])
            write_atomically(folder / f"{person}.jpg", content.tobytes())

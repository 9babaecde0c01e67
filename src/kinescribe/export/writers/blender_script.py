"""Markers from kinescribe. Import the take or film into Blender, then run this in the Text Editor."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

FIRST_FRAME = None
"""The scene's frame at which the take starts. None finds it from the imported animation or movie strip."""
FRAMES_A_SECOND = None
"""The scene's frames for each second of the take. None finds that too."""


class Take(NamedTuple):
    name: str
    clip: Any
    digest: str
    is_film: bool
    seconds: float
    fps: float
    stretch: Any
    corrected: list[float]
    """When each cue that a person has corrected starts."""
    is_one_of_several: bool
    """The script is for all of a file's clips, so an action is this clip's only if it has its name."""


def add_markers(cues: list[tuple[float, str]], take: Take) -> None:
    """The markers of an earlier run for this clip and stretch are replaced, unless they have been moved or renamed."""
    import bpy  # type: ignore[import-not-found]

    scene = bpy.context.scene
    action, found = (None, movie_timing(scene, take)) if take.is_film else animation_timing(bpy, take)
    if take.is_one_of_several and action is None:
        print(f"kinescribe: no action is called {take.clip!a}, so its markers were left out")
        return
    first, rate, origin = found or (scene.frame_start, scene.render.fps / scene.render.fps_base, "the scene")
    first, rate = first if FIRST_FRAME is None else FIRST_FRAME, FRAMES_A_SECOND or rate

    def frame_at(seconds: float) -> int:
        return round(first + seconds * rate)

    # A clip's markers go on its own action, and so travel with it. A film's, having none, go on the scene.
    homes = [(scene, scene.timeline_markers), *([] if action is None else [(action, action.pose_markers)])]
    (home, markers), before = homes[-1], [list(own) for _, own in homes]
    placed = []
    for seconds, text in cues:
        marker = markers.new(text)
        marker.frame = frame_at(seconds)
        placed.append((marker.frame, marker.name))  # Blender cuts long names
    # Each keeps a record of each run's markers. A name can have 63 bytes, so the clip's is hashed.
    key = whole = f"kinescribe {take.digest}"
    if take.clip or take.stretch:
        key += " " + hashlib.sha256(ascii((take.clip, take.stretch)).encode()).hexdigest()[:16]
    for (holder, own), earlier in zip(homes, before):  # noqa: B905 (Blender 2.93's Python has no `strict`)
        is_own = is_own_record(recorded(holder, whole), placed, take, frame_at)
        remove_markers(holder, own, earlier, {key, whole} if is_own else {key})
    home[key] = json.dumps(placed)
    print(f"kinescribe: {len(placed)} markers from frame {first:g} at {rate:g} frames a second, on {origin!a}")


def recorded(holder: Any, key: str) -> list[tuple[int, str]]:
    return [(frame, name) for frame, name in json.loads(holder.get(key, "[]"))]


def is_own_record(record: list[Any], placed: list[Any], take: Take, frame_at: Callable[[float], int]) -> bool:
    """Scripts from 0.5.0 kept one record for the whole file, so only its markers tell whose it is."""
    if take.stretch and not all(frame_at(take.stretch[0]) <= frame < frame_at(take.stretch[1]) for frame, _ in record):
        return False
    others = [frame for frame, name in record if (frame, name) not in placed]
    is_alike = 2 * len(others) <= len(record) and set(others) <= set(map(frame_at, take.corrected))
    return is_alike or not take.clip


def remove_markers(holder: Any, own_markers: Any, markers: list[Any], keys: set[str]) -> None:
    """Those of these records. Two clips can have the very same marker, and then the other's stays."""
    own, spare = Counter[Any](), Counter((marker.frame, marker.name) for marker in markers)
    for key in [key for key in holder.keys() if key.startswith("kinescribe ")]:  # noqa: SIM118
        if key in keys:
            own.update(recorded(holder, key))
            del holder[key]
        else:
            spare.subtract(recorded(holder, key))
    going = own & spare
    for marker in markers:
        if going[place := (marker.frame, marker.name)]:
            going[place] -= 1
            own_markers.remove(marker)


def animation_timing(bpy: Any, take: Take) -> Any:
    """Importers keep one frame for each of the file's, or scale to the scene's rate. An action's length tells which.

    It gives the clip's action and its timing, or two Nones.
    """
    render, active = bpy.context.scene.render, bpy.context.view_layer.objects.active
    playing = active.animation_data.action if active and active.animation_data else None
    rates = (take.fps, render.fps / render.fps_base, render.fps, render.fps * render.fps_base)
    seconds = max(round(take.seconds * take.fps) - 1, 1) / take.fps
    title = (take.clip or os.path.splitext(take.name)[0])[:50].lower()
    timings = []
    for action in bpy.data.actions:
        first, last = action.frame_range
        rate = min(rates, key=lambda rate: abs(rate * seconds - (last - first)))
        fits, is_named = abs(rate * seconds - (last - first)) <= 1.01, bool(title) and title in action.name.lower()
        if is_named or (fits and not take.is_one_of_several):
            # With no fit, it has been stretched, or the scene's rate has changed since.
            timing = first, rate if fits else (last - first) / seconds, action.name
            # Importers add the armature's name, so of "Run" and "Run_Left" the shorter is the clip called "Run".
            timings.append(((fits, is_named, is_named * -len(action.name), action == playing), action, timing))
    return max(timings, key=lambda one: one[0])[1:] if timings else (None, None)


def movie_timing(scene: Any, take: Take) -> Any:
    editor = scene.sequence_editor
    strips = [] if editor is None else editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all
    for strip in strips:
        if strip.type == "MOVIE" and os.path.basename(strip.filepath) == take.name:
            rates = (scene.render.fps / scene.render.fps_base, take.fps)
            rate = min(rates, key=lambda rate: abs(rate * take.seconds - strip.frame_duration))
            return strip.frame_start, rate, strip.name
    return None

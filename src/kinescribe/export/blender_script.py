"""Timeline markers from kinescribe. Import the take or film into Blender, then run this in the Text Editor."""

import json
import os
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


def add_markers(cues: list[tuple[float, str]], take: Take) -> None:
    """The markers of an earlier run for this take are replaced, unless they have been moved or renamed."""
    import bpy  # type: ignore[import-not-found]

    scene = bpy.context.scene
    found = movie_timing(scene, take) if take.is_film else animation_timing(bpy, take)
    first, rate, origin = found or (scene.frame_start, scene.render.fps / scene.render.fps_base, "the scene")
    first, rate = first if FIRST_FRAME is None else FIRST_FRAME, FRAMES_A_SECOND or rate
    key = f"kinescribe {take.digest}"
    earlier = json.loads(scene.get(key, "[]"))
    for marker in [marker for marker in scene.timeline_markers if [marker.frame, marker.name] in earlier]:
        scene.timeline_markers.remove(marker)
    added = [scene.timeline_markers.new(text, frame=round(first + seconds * rate)) for seconds, text in cues]
    scene[key] = json.dumps([[marker.frame, marker.name] for marker in added])
    print(f"kinescribe: {len(added)} markers from frame {first:g} at {rate:g} frames a second, timed by {origin!a}")


def animation_timing(bpy: Any, take: Take) -> Any:
    """Importers keep one frame for each of the file's, or scale to the scene's rate. An action's length tells which."""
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
        if fits or is_named:  # with no fit, it has been stretched, or the scene's rate has changed since
            timing = first, rate if fits else (last - first) / seconds, action.name
            timings.append(((fits, action == playing, is_named), timing))
    return max(timings)[1] if timings else None


def movie_timing(scene: Any, take: Take) -> Any:
    editor = scene.sequence_editor
    strips = [] if editor is None else editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all
    for strip in strips:
        if strip.type == "MOVIE" and os.path.basename(strip.filepath) == take.name:
            rates = (scene.render.fps / scene.render.fps_base, take.fps)
            rate = min(rates, key=lambda rate: abs(rate * take.seconds - strip.frame_duration))
            return strip.frame_start, rate, strip.name
    return None

"""Group a file's takes by clip, and find the clip that the user asked for."""

from collections.abc import Collection

from kinescribe.errors import InputError, SeveralClipsError, some_of
from kinescribe.motion.kinematics.take import Take

Clips = dict[str | None, list[Take]]
"""Each clip's performers. A file with no clips has one, called None."""


def by_clip(takes: list[Take]) -> Clips:
    """Takes by unique clip name. Only takes with named performers may share a clip."""
    if takes[0].clip is None:
        return {None: takes}
    clips: Clips = {}
    for number, take in enumerate(takes, 1):
        name = take.clip or f"clip {number}"
        while name in clips and not (take.performer or clips[name][0].performer):
            name += f" ({number})"
        clips.setdefault(name, []).append(take)
    return clips


def chosen_clips(takes: list[Take], typed: str | None, only_one: bool) -> Clips:
    """The clip that was typed, or else all of them."""
    clips = by_clip(takes)
    if typed is None:
        if only_one and len(clips) > 1:
            fix = "choose one with --clip (in Python, clip=)"
            raise SeveralClipsError(f"holds {len(clips)} clips ({listing(clips)}); {fix}")
        return clips
    if None in clips:
        raise no_clips(typed)
    name = clip_called(typed, clips)
    if name is None:
        raise InputError(f"has no clip {typed!r}; choose one of {listing(clips)}")
    return {name: clips[name]}


def no_clips(typed: str) -> InputError:
    return InputError(f"has no clip {typed!r}, only one unnamed take; leave the clip out")


def listing(clips: Clips) -> str:
    return some_of([*map(str, clips)], 20)


def clip_called(typed: str, names: Collection[str | None]) -> str | None:
    """The one name that matches what was typed, in any letter case, with or without Blender's "Armature|"."""
    alike = [
        name
        for name in map(str, names)
        if typed.strip().casefold() in (name.casefold(), name.casefold().rpartition("|")[2])
    ]
    return typed if typed in names else alike[0] if len(alike) == 1 else None

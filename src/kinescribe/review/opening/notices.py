"""The notes that `view` prints as it opens, so that the user hears of every correction that isn't shown."""

from pathlib import Path

from kinescribe.description import Description
from kinescribe.errors import some_of
from kinescribe.review.edits.draft import rescued_copies
from kinescribe.review.opening.saved_file import covers
from kinescribe.storage.corrections import Corrections, SavedDescriptions


def on_reopening(place: Path, stored: Description, fresh: Description | None, unused: list[str]) -> list[str]:
    """Notes on opening a stored description. `unused` are the given options that apply only to a new draft."""
    notes = []
    if unused:
        flags = " and ".join(f"--{name}" for name in unused)
        notes.append(f"{place.name} is opened as you left it. For a new draft with {flags}, give --save a new name.")
    if fresh and not covers(stored, fresh):  # release 0.5.0 didn't store the stretch
        first, last = min(cue.start for cue in stored.cues), max(cue.end for cue in stored.cues)
        notes.append(f"{place.name} has sentences only from {first:g} to {last:g} s.")
    return notes


def on_new_dialogue(before: Description, after: Description) -> list[str]:
    if before.dialogue == after.dialogue:
        return []
    moved = [new.id for old, new in zip(before.cues, after.cues, strict=True) if old.spoken != new.spoken]
    effect = f"That changes when {some_of(moved)} can be spoken." if moved else "No sentence had to move."
    return [f"These subtitles give other dialogue than was stored. {effect}"]


def on_other_files(found: Corrections, place: Path) -> list[str]:
    notes = []
    for path, description in found.current:
        if path.resolve() != place.resolve():
            part = " of {:g}-{:g} s".format(*stretch) if (stretch := description.source.stretch) else ""
            notes.append(f"{path} holds corrections{part} that aren't shown here; to go on with them, view that file")
    return [f"{note}." for note in (*notes, *found.notes())]


def on_rescued(place: Path, description: Description) -> list[str]:
    found = SavedDescriptions(rescued_copies(place)).corrections_of(place, description.source.sha256)
    return [
        f"Corrections that couldn't be saved are in {path}; view that file, with --save and a new name."
        for path, _ in found.of_clip(description.source.clip).current
    ]

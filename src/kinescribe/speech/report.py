"""What became of each sentence in a spoken export."""

from msgspec import Struct

from kinescribe.description import Cue


class Utterance(Struct, frozen=True):
    """A cue as it is heard. Times are seconds from the first frame of the result, so they count the holds before."""

    cue: Cue
    start: float
    end: float
    speed: float
    """1 is the voice's own pace."""
    held: float
    """Seconds for which the picture waits for it."""
    late: float = 0.0
    """Seconds for which a script's line waits, for dialogue or for the line before."""


class LeftOut(Struct, frozen=True):
    cue: Cue
    reason: str


class Spoken(Struct, frozen=True):
    said: list[Utterance]
    left_out: list[LeftOut]
    notes: list[str]
    """How the dialogue was found, if that was done here, and what of the film could not be carried over as it was."""

"""What a stream gives back. `time` is the stream's clock: the second of the frame that let it be said."""

from msgspec import Struct

from kinescribe.description import Cue


class Said(Struct, tag_field="event", tag="word"):
    """The next word of a sentence. It has no full stop, since more may follow."""

    time: float
    word: str
    id: str
    """That of the cue which the sentence will become."""
    action: str


class Ended(Struct, tag_field="event", tag="cue"):
    """A sentence is complete."""

    time: float
    cue: Cue


Event = Said | Ended

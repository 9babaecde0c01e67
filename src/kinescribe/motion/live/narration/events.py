"""The events that a stream gives back, and their transcript. `time` is when, on the stream's clock, each came."""

from dataclasses import dataclass, field

from msgspec import Struct

from kinescribe.description import Cue


class Said(Struct, tag_field="event", tag="word"):
    """The next word of a sentence. It has no full stop, since more may follow."""

    time: float
    word: str
    id: str
    """The id of the cue that the sentence will become."""
    action: str


class Ended(Struct, tag_field="event", tag="cue"):
    """A sentence is complete."""

    time: float
    cue: Cue


Event = Said | Ended


@dataclass
class Transcript:
    """Events as text, a line for each sentence. An interrupted one is repeated in brackets when it resumes."""

    _words: dict[str, list[str]] = field(default_factory=dict)
    _current: str | None = None

    def text_for(self, event: Event) -> str:
        name = event.id if isinstance(event, Said) else event.cue.id
        words, text = self._words.setdefault(name, []), ""
        if name != self._current:
            text = " ...\n" * (self._current is not None) + f"{event.time:.1f} s "
            text += f" [{' '.join(words)}]" * bool(words)
        if isinstance(event, Said):
            self._current = name
            words.append(event.word)
            return f"{text} {event.word}"
        self._current = None
        del self._words[name]
        return f"{text}.\n"

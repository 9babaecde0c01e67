"""Events as text for a person to read while it grows."""

from dataclasses import dataclass, field

from kinescribe.motion.live.events import Event, Said


@dataclass
class Transcript:
    """A line a sentence. One that another interrupts trails off, and later resumes after its words so far."""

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

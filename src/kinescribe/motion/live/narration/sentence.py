"""A sentence that is said as it grows. Each word continues one of the grammar's sentences, so none is taken back."""

from typing import cast

from kinescribe.description import Facts, Person
from kinescribe.motion.actions import OTHER, Action
from kinescribe.motion.describe import cue_of
from kinescribe.motion.live.narration.events import Ended, Event, Said
from kinescribe.motion.model.grammar import NOISE, SUBJECT, sentences
from kinescribe.motion.recognise.facts import Measured
from kinescribe.motion.recognise.segments import Segment
from kinescribe.motion.text.decoding import timed_words


class Sentence:
    def __init__(self, name: str, segment: Segment, action: Action | None, who: Person) -> None:
        self.name, self.segment, self.action, self.who = name, segment, action, who
        self.facts = Facts()
        """The facts that have been said so far."""
        self.phrases: dict[str, str] = {}
        self._tokens: list[str] = []
        self._words: list[Said] = []

    def say(self, measured: Measured, slots: set[str], time: float) -> list[Event]:
        """Say the words up to the verb, and then those of the `slots` that were measured."""
        self.phrases = {slot: measured.phrases[slot] for slot in slots & measured.phrases.keys()} | self.phrases
        options = [NOISE] if self.segment.noise else [one[:-1] for one in sentences(self.action, self.phrases)]
        said = len(self._tokens)
        self._tokens = next(list(one) for one in options if list(one[:said]) == self._tokens)
        tokens = self._tokens[said:]
        if not said and not self.segment.noise:
            tokens[: len(SUBJECT)] = [self.who.label]
        words = [word for token in tokens for word in self.phrases.get(token, token).split()]
        if not said:
            words[0] = words[0].capitalize()
        fresh = [Said(time, word, self.name, str(self.segment.action)) for word in words]
        self._words += fresh
        return [*fresh]

    def bare(self, measured: Measured) -> Measured:
        """Only the measurements that were said already, and any that the grammar needs to end the sentence."""
        if not (self.action and self.action.limb_is_object):
            return Measured(self.facts, self.phrases)
        facts = cast(Facts, {name: value for name, value in measured.facts.items() if name != "count"})
        return Measured(facts, {"<limb>": measured.phrases["<limb>"]})

    def finish(self, measured: Measured, start: float, end: float, time: float, means: str) -> list[Event]:
        """The remaining words, and the cue. In the cue, a word that was said after its end is timed at that end.

        `means` says how a movement with no name was made, and takes the place of the limbs.
        """
        slots = set() if "<still>" in self.phrases else measured.phrases.keys() - {"<still>"}
        if means and slots:
            events: list[Event] = [Said(time, word, self.name, OTHER) for word in means.replace(" ,", ",").split()]
            self._words += cast(list[Said], events)
        else:
            events = self.say(measured, slots, time)
        words = timed_words(
            [(one.word, min((one.time - start) / (end - start), 1)) for one in self._words], {}, start, end
        )
        facts = measured.facts if slots or self.action else Facts()
        return [*events, Ended(time, cue_of(self.name, self.segment, start, end, words, facts, self.who))]

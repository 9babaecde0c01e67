"""Decide when to begin a live sentence, when to add to it, and when to end it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from kinescribe.description import Facts, Person
from kinescribe.motion.actions import ACTIONS, NO_GESTURE, OTHER, is_rest
from kinescribe.motion.body.canonical import Body
from kinescribe.motion.kinematics.joints import FPS, Array
from kinescribe.motion.live.narration.details import Detail, early_slot
from kinescribe.motion.live.narration.events import Event
from kinescribe.motion.live.narration.history import History
from kinescribe.motion.live.narration.sentence import Sentence
from kinescribe.motion.model.networks import Model
from kinescribe.motion.recognise.facts import ON_THE_GROUND, Measured, is_on_the_ground, measure
from kinescribe.motion.recognise.partial_capture import withheld
from kinescribe.motion.recognise.segments import Segment, longest_pause
from kinescribe.motion.text.measured import means

LONGEST_SENTENCE_SECONDS = 300
"""An action that lasts longer gets a new sentence, so that the frames kept for measuring are bounded."""
# The confidence that an action needs, by the seconds since it began. Tuned on the validation performers.
_AGES, _CONFIDENCES = (0.5, 2.0, 3.0), (0.95, 0.6, 0.5)
# Seconds before each kind is worth saying. Most actions are nameless at first.
_SHORTEST_ACTION, _SHORTEST_POSTURE, _SHORTEST_NAMELESS = 0.5, 1.0, 2.5
_SHORTEST_OPENING = 0.7  # with no past to go by, a first step could be the start of anything
_SHORTEST_SEQUEL = 1.5  # for more of an action whose sentence has ended, lest one sitting down be told twice
_SURELY_OVER = 0.5  # seconds past the longest pause, in which the action would have shown itself again
_SETTLED = 1.2  # seconds after its end, a segment seldom changes
_STALE = 3.0  # seconds, after which the past is left as it was told
_FILLERS = (OTHER, *filter(is_rest, ACTIONS))


@dataclass
class _OpenSentence:
    sentence: Sentence
    earliest: int
    """The earliest frame that the sentence's start may be moved back to."""
    detail: Detail
    is_retracted: bool = False
    """Whether the recogniser, given more frames, no longer finds the action."""
    is_cut: bool = False
    """Whether it is only part of a longer action, so that a count could halve a repetition."""

    @property
    def segment(self) -> Segment:
        return self.sentence.segment


class Narrator:
    """Narrates one person, over one unbroken stretch of motion that begins at the second `origin`."""

    def __init__(self, model: Model, body: Body, origin: float, who: Person, names: Iterator[str]) -> None:
        self.body = body
        """What the capture shows and lacks. Its positions aren't read."""
        self._model, self._origin, self._who, self._names = model, origin, who, names
        self._history = History(model)
        self._open: list[_OpenSentence] = []
        self._told: dict[str | bool, int] = {}
        """The frame up to which an action, or the whole of the arms' track (True) or the body's, has been told."""
        self._cuts: dict[str, int] = {}
        """Where an action's last sentence was ended for its length."""
        self._splits: dict[str, int] = {}
        """Where it was ended because the side or direction changed."""
        self.may_speak_soon = False
        """Something may be about to be said."""

    def advance(self, positions: Array, time: float, is_last: bool = False) -> list[Event]:
        """The events for some more frames. After the last ones, all that `describe` would say is said."""
        self._history.add(positions)
        if self._history.now < 2:
            return []
        segments = self._history.review(self.body)
        events = []
        for current in list(self._open):
            self._follow(current, segments)
            events += self._continue(current, time)
        for segment in segments:
            if (untold := self._untold(segment)) and self._is_sure(untold, is_last):
                events += self._begin(untold, time)
        if is_last:
            return [*events, *(event for current in list(self._open) for event in self._end(current, time))]
        self._history.forget_before(min((current.segment.start for current in self._open), default=self._history.now))
        said = {current.segment.action for current in self._open}
        self.may_speak_soon = bool(self._history.likeliest() - {NO_GESTURE, *_FILLERS, *said})
        return events

    def _ago(self, frame: int) -> float:
        return (self._history.now - frame) / FPS

    def _is_going_on(self, segment: Segment) -> bool:
        return self._ago(segment.stop) < 0.25

    def _follow(self, current: _OpenSentence, segments: list[Segment]) -> None:
        """Update the sentence's segment to where the recogniser now puts its action."""
        own = current.segment
        alike = [one for one in segments if _kind(one) == _kind(own) and one.stop > own.start]
        if own.action in _FILLERS:  # nothing was said in between, so a later piece is more of the same
            found = alike[-1] if alike else None
        else:
            recent = min(own.stop, self._history.now - round(_STALE * FPS))
            found = next((one for one in alike if one.start <= own.stop and one.stop >= recent), None)
        is_established = own.stop - own.start >= _STALE * FPS
        current.is_retracted = found is None and not is_established and own.action not in _FILLERS
        if found:
            start = max(found.start, current.earliest) if self._ago(own.start) < _STALE else own.start
            start = min(start, own.start) if own.action in _FILLERS else start
            current.sentence.segment = replace(found, start=start)

    def _continue(self, current: _OpenSentence, time: float) -> list[Event]:
        segment = current.segment
        if not self._is_going_on(segment):
            if not current.is_retracted and current.detail.is_contradicted_by(self._history.frames_of(segment)):
                return self._end_at_the_change(current, time)
            pause = _STALE if segment.action in _FILLERS else longest_pause(segment.action)
            return self._end(current, time) if self._ago(segment.stop) >= pause + _SURELY_OVER else []
        if self._ago(segment.start) >= LONGEST_SENTENCE_SECONDS:
            current.is_cut, self._cuts[segment.action] = True, segment.stop
            return self._end(current, time)
        return self._watch_detail(current, time)

    def _watch_detail(self, current: _OpenSentence, time: float) -> list[Event]:
        """Say the detail once it is sure. If it changes, the sentence ends where it did, and another follows."""
        sentence, detail, now = current.sentence, current.detail, self._history.now
        slot = early_slot(sentence.action)
        if current.is_retracted or (not slot and detail.said != "still"):
            return []
        detail.read(self._history.frames_of(sentence.segment), now)
        if detail.has_changed(now):
            return self._end_at_the_change(current, time)
        if not (slot and detail.is_sure(now)):
            return []
        fact = "side" if slot == "<limb>" else "direction"
        measured = self._measured(sentence, cast(Facts, {fact: detail.latest}))
        if slot not in measured.phrases:  # the capture can't support it
            return []
        detail.said = detail.latest
        sentence.facts = cast(Facts, {name: value for name, value in measured.facts.items() if name in ("part", fact)})
        return sentence.say(measured, {slot}, time)

    def _end_at_the_change(self, current: _OpenSentence, time: float) -> list[Event]:
        segment = current.segment
        changed = segment.start + current.detail.change_in(self._history.frames_of(segment), segment.start)
        current.sentence.segment, self._splits[segment.action] = replace(segment, stop=changed), changed
        return self._end(current, time)

    def _untold(self, segment: Segment) -> Segment | None:
        """The part of a segment that no sentence covers yet. None if that is too short to say."""
        own = [current.segment for current in self._open if _kind(current.segment) == _kind(segment)]
        if any(segment.start < one.stop or segment.action in _FILLERS for one in own):
            return None
        start = max(segment.start, self._earliest(segment))
        is_sequel = segment.start < self._told.get(segment.action, 0) != self._splits.get(segment.action)
        if start > segment.start and segment.stop - start < (_SHORTEST_SEQUEL if is_sequel else _SHORTEST_ACTION) * FPS:
            return None
        return replace(segment, start=start)

    def _earliest(self, segment: Segment) -> int:
        return max(self._told.get(segment.action, 0), self._told.get(segment.arms_only, 0))

    def _is_sure(self, segment: Segment, is_last: bool) -> bool:
        seconds, over_for = (segment.stop - segment.start) / FPS, self._ago(segment.stop)
        if segment.action in _FILLERS and not segment.noise:
            return self._has_room_for(segment, is_last) and (
                is_last or seconds >= (_SHORTEST_NAMELESS if segment.action == OTHER else _SHORTEST_POSTURE)
            )
        if over_for > _STALE:
            return False
        if is_last or over_for >= _SETTLED:
            return True
        shortest = _SHORTEST_POSTURE if segment.noise else _SHORTEST_ACTION if segment.start else _SHORTEST_OPENING
        if seconds < shortest and self._is_going_on(segment):
            return False
        return segment.noise or bool(segment.confidence >= np.interp(self._ago(segment.start), _AGES, _CONFIDENCES))

    def _has_room_for(self, filler: Segment, is_last: bool) -> bool:
        """Whether to mention a rest. It may be only a pause between repetitions, or be over already."""
        resting = [one.segment for one in self._open if not self._is_going_on(one.segment)]
        waiting = any(one.action not in _FILLERS for one in resting)
        return self._is_going_on(filler) and (is_last or not waiting)

    def _begin(self, segment: Segment, time: float) -> list[Event]:
        """Start a sentence. Those whose actions have stopped are ended first, so that only real overlaps interleave."""
        stopped = [one for one in self._open if one.is_retracted or not self._is_going_on(one.segment)]
        events = []
        for current in stopped:
            own = current.segment
            if own.arms_only == segment.arms_only and own.start < segment.start < own.stop:
                current.sentence.segment = replace(own, stop=segment.start)
            events += self._end(current, time)
        sentence = Sentence(next(self._names), segment, self._model.actions.get(segment.action), self._who)
        current = _OpenSentence(sentence, min(self._earliest(segment), segment.start), Detail(sentence.action))
        current.is_cut = self._cuts.get(segment.action) == segment.start
        self._open.append(current)
        is_measured_now = sentence.action is None or is_on_the_ground(sentence.action)
        measured = self._measured(sentence, Facts()) if is_measured_now else Measured()
        if "<still>" in measured.phrases:
            current.detail.said = "still"
        return [*events, *sentence.say(measured, {"<still>", *ON_THE_GROUND}, time), *self._watch_detail(current, time)]

    def _end(self, current: _OpenSentence, time: float) -> list[Event]:
        self._open.remove(current)
        sentence, segment = current.sentence, current.segment
        self._told[segment.action] = segment.stop
        if current.is_retracted:
            sentence.segment = replace(segment, confidence=min(self._history.confidence_in(segment), 0.49))
        elif segment.action not in _FILLERS:
            self._told[segment.arms_only] = max(segment.stop, self._told.get(segment.arms_only, 0))
        measured = self._measured(sentence, sentence.facts)
        if current.is_cut:
            measured.facts.pop("count", None)
            measured.phrases.pop("<count>", None)
        if current.is_retracted:
            measured = sentence.bare(measured)
        start, end = (round(self._origin + frame / FPS, 3) for frame in (segment.start, segment.stop))
        is_vague = segment.action == OTHER and not (segment.noise or current.is_retracted)
        clauses = means(self._history.frames_of(segment), self.body) if is_vague else []
        return sentence.finish(measured, start, end, time, " ".join(words for words, _, _ in clauses))

    def _measured(self, sentence: Sentence, known: Facts) -> Measured:
        positions, inside = self._history.excerpt(sentence.segment)
        body = self.body
        measured = measure(positions, inside, sentence.action, body.leg_metres, body.seen, known, body.floor)
        return withheld(measured, inside.action, body, positions[inside.frames])


def _kind(segment: Segment) -> tuple[str, bool]:
    return segment.action, segment.noise

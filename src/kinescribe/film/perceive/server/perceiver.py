"""The perceiver that asks a large model about each stretch in turn. It never falls back on the local models."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from kinescribe.errors import KinescribeError, printable
from kinescribe.film.identity.footage import Footage
from kinescribe.film.perceive.events import Event
from kinescribe.film.perceive.perceiver import Excerpt
from kinescribe.film.perceive.picture.views import moments
from kinescribe.film.perceive.server.client import Server
from kinescribe.film.perceive.server.prompt import INSTRUCTIONS, briefing, messages
from kinescribe.film.perceive.server.reply import Reply, events_of, place_event, reply_in, schema_for
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.progress import Progress

_MOST_FRAMES, _REMEMBERED, _MOST_TOKENS = 4, 4, 1000
_TEMPERATURES = (0.0, 0.4, 0.8)
"""One for each try, since the same request would get the same bad reply."""
_MOST_FAILURES_RUNNING = 3


class ServerPerceiver:
    def __init__(self, server: Server) -> None:
        self._server = server

    def prepare(self) -> None:
        logging.getLogger(__name__).warning("frames and dialogue will be sent to %s", printable(self._server.host))

    def perceive(self, excerpt: Excerpt, progress: Progress) -> Iterator[Event]:
        analysis, server, person_of = excerpt.analysis, self._server, Footage.of(excerpt.analysis).person_of
        blank, said = {sample.time for sample in analysis.samples if sample.blank}, list[str]()
        asked = dropped = failing = 0
        for done, stretch in enumerate(excerpt.stretches):
            progress(f"Asking {printable(server.host)}", done, len(excerpt.stretches))
            first, last = max(stretch.start, excerpt.start), min(stretch.end, excerpt.end)
            if not (times := [time for time in analysis.stills.between(first, last) if time not in blank]):
                continue
            ids, asked = {analysis.id_of(person_of[track]): track for track in stretch.subjects}, asked + 1
            reply = self._reply(excerpt, stretch, ids, moments(times, _MOST_FRAMES), said[-_REMEMBERED:])
            failing = 0 if reply else failing + 1
            if failing == _MOST_FAILURES_RUNNING:
                break
            if not reply:
                excerpt.unanswered.append((first, last))
                continue
            for event in place_event(reply, stretch):
                said.append(f"place: {reply.place}")
                yield event
            for told in reply.events:
                events = events_of(told, stretch, ids)
                said, dropped = said + [str(told)] * bool(events), dropped + (not events)
                yield from events
        if failing and failing in (asked, _MOST_FAILURES_RUNNING):
            fix = "check --wording, or choose a larger model that takes pictures"
            raise KinescribeError(f"{server.model!r} at {server.host} keeps giving replies that can't be read; {fix}")
        excerpt.notes.append(f"worded by {server.model} at {server.host}, which was sent frames and dialogue")
        if excerpt.unanswered:
            excerpt.notes.append(
                f"{len(excerpt.unanswered)} of its {asked} replies couldn't be read; run this again for those"
            )
        if dropped:
            excerpt.notes.append(
                f"{dropped} of its events were dropped, since they named somebody absent or were garbled"
            )

    def _reply(
        self, excerpt: Excerpt, stretch: Stretch, ids: Mapping[str, int], times: Sequence[float], before: Sequence[str]
    ) -> Reply | None:
        text, cache = briefing(excerpt, stretch, ids, before), excerpt.analysis.cache
        key = ("reply", self._server.url, self._server.model, INSTRUCTIONS, times, text)
        if stored := cache.get(key, Reply):
            return stored
        form = {"type": "json_schema", "json_schema": {"name": "events", "strict": True, "schema": schema_for(ids)}}
        asked = messages(excerpt, stretch, ids, times, text)
        for temperature in _TEMPERATURES:
            extras = {"response_format": form, "temperature": temperature, "max_tokens": _MOST_TOKENS}
            if reply := reply_in(self._server.answer(asked, extras)):
                return cache.put(key, reply)
        return None

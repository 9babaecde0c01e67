"""Answering the page's edits, with an editor for each open clip. Every change is saved before it is answered."""

import threading
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from kinescribe.errors import InputError, KinescribeError, OutputError
from kinescribe.review.edits.kinds import Edit, Preview
from kinescribe.review.edits.preview import SentencePreview, preview_of
from kinescribe.review.opening.opened import Opened
from kinescribe.review.page.state import Change, change_between


class EditRequest(Struct, forbid_unknown_fields=True):
    revision: int
    """The revision that the page shows."""
    do: Literal["undo", "redo", "save"] | Edit | Preview


class DraftStatus(Struct):
    revision: int
    file: str
    is_stored: bool
    can_undo: bool
    can_redo: bool
    unsaved_because: str | None


class Answer(Struct):
    change: Change
    standing: DraftStatus
    refusal: str | None


class Editor:
    def __init__(self, opened: Opened) -> None:
        self._opened, self.draft, self.lock = opened, opened.draft(), threading.Lock()
        self._unsaved_because: str | None = None

    @property
    def standing(self) -> DraftStatus:
        draft, can_undo, can_redo = self.draft, bool(self.draft.past), bool(self.draft.future)
        return DraftStatus(draft.revision, draft.name, draft.is_stored, can_undo, can_redo, self._unsaved_because)

    @property
    def corrected(self) -> Opened:
        """The clip as it was opened, with its description as it is now."""
        return replace(self._opened, description=self.draft.description)

    def answer(self, order: EditRequest) -> Answer | SentencePreview:
        if isinstance(order.do, Preview):
            return preview_of(order.do, self.draft.description)
        with self.lock:
            if order.revision != self.draft.revision:
                refusal = "The description was changed in another window; this one is up to date now, so try again"
                return Answer(change_between(None, self.draft.description), self.standing, refusal)
            before = self.draft.description
            try:
                self._carry_out(order.do)
            except InputError as error:
                return Answer(change_between(before, before), self.standing, error.cause)
            self._save()
            return Answer(change_between(before, self.draft.description), self.standing, None)

    def _carry_out(self, do: Literal["undo", "redo", "save"] | Edit) -> None:
        if not isinstance(do, str):
            self.draft.apply(do)
        elif do == "undo":
            self.draft.undo()
        elif do == "redo":
            self.draft.redo()

    def _save(self) -> None:
        try:
            self.draft.save()
            self._unsaved_because = None
        except KinescribeError as error:
            self._unsaved_because = f"{self.draft.name} {error.cause}"


class OpenClips:
    """An editor for each clip opened so far. Each request names its clip, so two windows can show different ones."""

    def __init__(self, first: Opened) -> None:
        self.first, self._lock = first, threading.Lock()
        self._clips = {first.description.source.clip: Editor(first)}

    @property
    def revisions(self) -> int:
        """A number that rises with every change to any clip."""
        return sum(clip.draft.revision for clip in list(self._clips.values()))

    def called(self, name: str | None) -> Editor:
        """The editor of the clip with that name, or with no name, of the one that was opened first."""
        name = name or self.first.description.source.clip
        if name in self._clips:
            return self._clips[name]
        if name is None or name not in self.first.clips:
            raise InputError("There is no such clip; open the address that `kinescribe view` printed")
        with self._lock:
            if name not in self._clips:
                self._clips[name] = Editor(self._open(name))
            return self._clips[name]

    def _open(self, name: str) -> Opened:
        """Open a clip. If its file name clashes with an open clip's, that one is saved first, so this gets another."""
        opened = self.first.open_clip(name)
        for other in self._clips.values():
            if not other.draft.is_stored and other.draft.name.casefold() == opened.kept_in.name.casefold():
                with other.lock:
                    other.draft.save()
                return self.first.open_clip(name)
        return opened

    def close(self) -> None:
        """Save every clip, even if some fail, and then report the failures."""
        failures = []
        for clip in list(self._clips.values()):
            try:
                with clip.lock:
                    clip.draft.close()
            except KinescribeError as error:
                failures.append(error)
        if failures:
            first, *others = failures
            raise OutputError(". ".join([first.cause, *map(str, others)]), first.path)

"""The page's requests to change a draft, and the answers. Every change is saved before it is answered."""

import threading
from typing import Literal

from msgspec import Struct

from kinescribe.errors import InputError, KinescribeError
from kinescribe.review.draft import Draft
from kinescribe.review.edits import Edit
from kinescribe.view.state import Change, change_between


class Order(Struct, forbid_unknown_fields=True):
    revision: int
    """The one that the page shows."""
    do: Literal["undo", "redo", "save"] | Edit


class Standing(Struct):
    revision: int
    file: str
    is_stored: bool
    can_undo: bool
    can_redo: bool
    unsaved_because: str | None


class Answer(Struct):
    change: Change
    standing: Standing
    refusal: str | None


class Desk:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.lock = draft, threading.Lock()
        self._unsaved_because: str | None = None

    @property
    def standing(self) -> Standing:
        draft = self.draft
        return Standing(
            draft.revision, draft.name, draft.is_stored, draft.can_undo, draft.can_redo, self._unsaved_because
        )

    def answer(self, order: Order) -> Answer:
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

"""A film with its script: what the joint model learns from, and is scored on."""

from dataclasses import dataclass

from kinescribe.film.grounding.footage import Clip, Figure, Footage
from kinescribe.film.grounding.linker import Linking, Links
from kinescribe.film.script.records import Script


@dataclass
class ScriptedFilm:
    footage: Footage
    script: Script
    linking: Linking
    truth: Links | None = None
    checked: list[bool] | None = None
    """For each sentence of a corrected description, whether a person wrote, changed or confirmed it."""

    @property
    def clips(self) -> list[Clip]:
        return self.linking.clips

    def grounded(self, links: Links, sentence: int) -> list[Figure]:
        """A figure for each role that `links` finds. Before the first sentence there are none."""
        return [self.clips[sentence].figures[own[0]] for own in links[sentence].values()] if sentence >= 0 else []

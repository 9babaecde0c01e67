"""The real clips, with the model-written scripts and model-labelled people of `scripts.txt`.

Each cue is timed to what it describes. The linker and the joint model were tuned on the validation clips, and one fix
to the joint model, found there, followed its first test run.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.film.dlib_faces import write_recogniser
from benchmarks.film.labels import FILMS, labelled_frames
from kinescribe.film.faces.recogniser import FaceRecogniser
from kinescribe.film.grounding.linker.doings import fits_of
from kinescribe.film.grounding.linker.link import LinkedFilm, Method, clips_of, link
from kinescribe.film.grounding.linker.truth import NamedHead, true_links
from kinescribe.film.grounding.script.parse import parse_script
from kinescribe.film.grounding.script.recogniser import Recogniser
from kinescribe.film.grounding.script.records import Reference, Role, Script, Sentence
from kinescribe.film.identity.analysis import Analysis, analyse
from kinescribe.film.identity.footage import Footage
from kinescribe.film.identity.looks import LookEncoder
from kinescribe.film.media.frames import Film
from kinescribe.film.media.subtitles import Line
from kinescribe.film.networks.matcher import Matcher
from kinescribe.progress import silent

_MATCHER = Matcher(None)
_MENTION = re.compile(r"\[(.+?)\|(\w)\]")


@dataclass
class RealClip:
    path: Path
    analysis: Analysis
    true_script: Script
    read_script: Script
    """What `ground` makes of the plain text, with no cast."""
    heads: list[NamedHead]

    @cached_property
    def footage(self) -> Footage:
        return Footage.of(self.analysis)

    def with_brief_cues(self, seconds: float) -> "RealClip":
        """Each cue cut to its middle, as a describer times one to a short gap."""

        def brief(script: Script) -> Script:
            middles = [(one.start + one.end) / 2 for one in script.sentences]
            cut = [
                replace(one, start=at - seconds / 2, end=at + seconds / 2)
                for one, at in zip(script.sentences, middles, strict=True)
            ]
            return Script(cut, script.roles)

        return replace(self, read_script=brief(self.read_script))

    def linked(self, script: Script, method: Method | None = None) -> LinkedFilm:
        fits = fits_of(self.analysis, script, clips_of(self.footage, script), _MATCHER, silent)
        linking = link(self.footage, script, method=method, fits=fits)
        truth = true_links(self.footage.tracks, self.true_script, linking.clips, self.heads)
        return LinkedFilm(self.footage, script, linking, truth)


def real_clips(data: Path, split: str, work: Path) -> list[RealClip]:
    faces = FaceRecogniser(write_recogniser(work / "dlib.onnx"))
    clips, encoder, recogniser = [], LookEncoder(None), Recogniser(None)
    for block in Path(__file__).with_name("scripts.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        title, *rows = block.strip().splitlines()
        film, *parts = title.split()
        if film not in FILMS[split]:
            continue
        letters = {part[0]: number for number, part in enumerate(parts)}
        roles = [Role(*part.replace("_", " ").split(":")[1:]) for part in parts]
        script = Script([_sentence(row, letters) for row in rows if row[0] != "+"], roles)
        heads = [
            NamedHead(frame.time, letters[person], box)
            for frame in labelled_frames(film)
            for person, box in zip(frame.people, frame.heads, strict=True)
            if person
        ]
        for _, time, person, *box in (row.split() for row in rows if row[0] == "+"):
            heads.append(NamedHead(float(time), letters[person], np.array(box, float)))
        read = parse_script([Line(one.start, one.end, one.text) for one in script.sentences], [], recogniser)
        path = data / "films" / film
        clips.append(RealClip(path, analyse(Film(path), encoder, silent, faces), script, read, heads))
    return clips


def _sentence(row: str, letters: dict[str, int]) -> Sentence:
    start, end, marked = row.split(" ", 2)
    references = []
    for mention in _MENTION.finditer(marked):
        first, words = len(_MENTION.sub(r"\1", marked[: mention.start()])), mention[1].lower()
        form = "pronoun" if words in ("he", "him", "his", "she", "her") else "name"
        references.append(Reference((first, first + len(words)), letters[mention[2]], form, words == "his"))
    return Sentence(float(start), float(end), _MENTION.sub(r"\1", marked), references)

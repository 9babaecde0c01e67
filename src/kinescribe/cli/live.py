"""`kinescribe live`, which describes motion as it arrives."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from typer import Option

import kinescribe
from kinescribe.cli.common.arguments import input_argument, output_option
from kinescribe.cli.common.failure import exit_on_error, note
from kinescribe.cli.common.interrupts import Interrupts
from kinescribe.cli.common.options import Fps, Layout, Model, Skeleton, Up
from kinescribe.errors import InputError, OutputError, reading
from kinescribe.export import writer_for
from kinescribe.film.media.suffixes import is_film
from kinescribe.signals import on_stop
from kinescribe.storage.files import path_as_text, sha256_of
from kinescribe.storage.outputs import check_writable

if TYPE_CHECKING:
    from kinescribe.motion.live import Event
    from kinescribe.motion.live.following.stream import Frame
    from kinescribe.motion.live.scene import Scene


_SOURCES = "A motion or .jsonl file to replay, or - for BVH or JSON lines on standard input."


def live(
    source: Annotated[Path, input_argument(_SOURCES, allow_dash=True)],
    output: Annotated[
        Path | None, output_option("At the end, also write a .json, .vtt, .srt, .csv or other file.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each word and each finished cue as a line of JSON.")] = False,
    fast: Annotated[bool, Option("--fast", help="Replay a file as fast as possible. The words are the same.")] = False,
    clip: Annotated[str | None, Option(help="Replay this clip of a file of several.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    up: Up = None,
    model: Model = None,
) -> None:
    """Say what a person does while the motion arrives, each word as soon as it is sure."""
    is_stdin = str(source) == "-"
    name = "standard input" if is_stdin else source
    if output:
        with exit_on_error(2):
            writer_for(output, "motion")
    with ExitStack() as stack:
        if output:
            check_writable(output, [Path("/dev/stdin") if is_stdin else source, skeleton, model])
        from kinescribe.motion.clips import Request
        from kinescribe.motion.live.inputs import sources
        from kinescribe.motion.live.scene import Scene, with_frame_head

        request = Request.of(fps, layout, skeleton, model, up, clip=clip)
        with reading(model or name):
            with_frame_head(request.model)
        stack.enter_context(reading(name))
        if is_film(source):
            raise InputError("is a film, and only motion is described live; use `kinescribe describe`")
        is_pipe = is_stdin or source.is_fifo()
        feed = (
            sources.from_text(sys.stdin.buffer, request)
            if is_stdin
            else stack.enter_context(sources.opened(source, request))
        )
        printer = _LivePrinter(Scene(feed, request), str(name), as_json, keeps_cues=bool(output))
        interrupts = Interrupts()
        with on_stop(interrupts.handle):
            try:
                printer.follow(interrupts.until_signalled(feed if is_pipe or fast else sources.paced(feed)))
            except InputError:
                if not interrupts.signal:  # which may come before there is a body to speak of
                    raise
            finally:
                if output and printer.is_finished:
                    description = printer.scene.description(printer.cues)
                    if not is_pipe:
                        description.source.path, description.source.sha256 = path_as_text(source), sha256_of(source)
                        description.source.clip = getattr(feed, "clip", None)
                    kinescribe.save(description, output)
    if interrupts.signal:
        raise typer.Exit(128 + interrupts.signal)


class _LivePrinter:
    """Prints each word to standard output as it comes, and notes to standard error before and after the words."""

    def __init__(self, scene: "Scene", name: str, as_json: bool, keeps_cues: bool) -> None:
        from kinescribe.motion.live.narration.events import Transcript

        self.scene, self.cues = scene, list[kinescribe.Cue]()
        self._name, self._keeps_cues = name, keeps_cues
        self._text_for = _json_line if as_json else Transcript().text_for
        self._noted: list[str] = []
        self._is_open, self.is_finished = True, False

    def follow(self, frames: "Iterable[Frame]") -> None:
        try:
            for frame in frames:
                self._say(self.scene.push(*frame))
                if not self._is_open:
                    break
        except (InputError, OutputError, OSError):
            if self._noted:  # sentences have begun
                self._finish()
            raise
        self._finish()
        self._note()

    def _finish(self) -> None:
        events, self.is_finished = self.scene.finish(), True
        self._say(events)

    def _say(self, events: "list[Event]") -> None:
        if not events:
            return
        if self._keeps_cues:
            self.cues += [event.cue for event in events if hasattr(event, "cue")]
        if not self._noted:
            self._note()
        try:
            sys.stdout.write("".join(map(self._text_for, events)))
            sys.stdout.flush()
        except OSError:  # the pipe or the terminal has closed
            self._is_open = False

    def _note(self) -> None:
        notes = self.scene.notes
        if fresh := [line for line in notes if line not in self._noted]:
            note(f"{self._name}: {'; '.join(fresh)}")
        self._noted = notes


def _json_line(event: "Event") -> str:
    return msgspec.json.encode(event).decode() + "\n"

"""`kinescribe live`."""

import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.failure import exit_on_error
from kinescribe.cli.interrupts import Interrupts
from kinescribe.cli.options import Fps, Layout, Model, Skeleton
from kinescribe.cli.outputs import check_writable
from kinescribe.errors import InputError, OutputError, printable, reading
from kinescribe.export import writer_for
from kinescribe.files import path_as_text, sha256_of
from kinescribe.film.suffixes import is_film

if TYPE_CHECKING:
    from kinescribe.motion.live import Event
    from kinescribe.motion.live.scene import Scene
    from kinescribe.motion.live.stream import Frame


def live(
    source: Annotated[
        Path,
        Argument(
            help="A motion or .jsonl file to replay, or - for BVH or JSON lines on standard input.",
            readable=False,
            allow_dash=True,
            show_default=False,
        ),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="At the end, also write a .json, .vtt, .srt, .csv or other file.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print each word and each finished cue as a line of JSON.")] = False,
    fast: Annotated[bool, Option("--fast", help="Replay a file as fast as possible. The words are the same.")] = False,
    clip: Annotated[str | None, Option(help="Replay this clip of a glTF or FBX file.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    model: Model = None,
) -> None:
    """Say what a person does while the motion arrives, each word as soon as it is sure."""
    is_stdin = str(source) == "-"
    name = "standard input" if is_stdin else source
    if output:
        with exit_on_error(2):
            writer_for(output, "motion")
    with exit_on_error(), ExitStack() as stack:
        if output:
            check_writable(output, [Path("/dev/stdin") if is_stdin else source, skeleton, model])
        from kinescribe.motion.clips import Request
        from kinescribe.motion.live import sources
        from kinescribe.motion.live.scene import Scene, with_frame_head

        request = Request.of(fps, layout, skeleton, model, clip=clip)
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
        speaker = _Speaker(Scene(feed, request), str(name), as_json, keeps_cues=bool(output))
        with Interrupts() as interrupts:
            try:
                speaker.follow(interrupts.until_signalled(feed if is_pipe or fast else sources.paced(feed)))
            except InputError:
                if not interrupts.signal:  # which may come before there is a body to speak of
                    raise
            finally:
                if output and speaker.is_finished:
                    description = speaker.scene.description(speaker.cues)
                    if not is_pipe:
                        description.source.path, description.source.sha256 = path_as_text(source), sha256_of(source)
                        description.source.clip = getattr(feed, "clip", None)
                    kinescribe.save(description, output)
    if interrupts.signal:
        raise typer.Exit(128 + interrupts.signal)


class _Speaker:
    """Words go to standard output the moment that they come. Notes go to standard error, before and after them."""

    def __init__(self, scene: "Scene", name: str, as_json: bool, keeps_cues: bool) -> None:
        from kinescribe.motion.live.transcript import Transcript

        self.scene, self.cues = scene, list[kinescribe.Cue]()
        self._name, self._keeps_cues = name, keeps_cues
        self._text_for = _json_line if as_json else Transcript().text_for
        self._noted: list[str] = []
        self._is_heard, self.is_finished = True, False

    def follow(self, frames: "Iterable[Frame]") -> None:
        try:
            for frame in frames:
                self._say(self.scene.push(*frame))
                if not self._is_heard:
                    break
        except (InputError, OutputError, OSError):
            if self._noted:  # sentences have begun
                self._finish()
            raise
        self._finish()
        self._note()

    def _finish(self) -> None:
        self._say(self.scene.finish())
        self.is_finished = True

    def _say(self, events: "list[Event]") -> None:
        if not events:
            return
        if not self._noted:
            self._note()
        if self._keeps_cues:
            self.cues += [event.cue for event in events if hasattr(event, "cue")]
        try:
            sys.stdout.write("".join(map(self._text_for, events)))
            sys.stdout.flush()
        except BrokenPipeError:
            self._is_heard = False

    def _note(self) -> None:
        notes = self.scene.notes
        if fresh := [note for note in notes if note not in self._noted]:
            typer.echo(printable(f"{self._name}: {'; '.join(fresh)}"), err=True)
        self._noted = notes


def _json_line(event: "Event") -> str:
    return msgspec.json.encode(event).decode() + "\n"

"""`kinescribe find`, which searches an index."""

import json
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from typer import Argument, Option

import kinescribe
from kinescribe.cli.common.failure import note
from kinescribe.cli.common.options import Db, Fps, Layout, Model, Skeleton
from kinescribe.errors import printable
from kinescribe.library import DEFAULT_DB


def find(
    query: Annotated[
        list[str] | None, Argument(help='What happens, such as "walks then sits down".', show_default=False)
    ] = None,
    db: Db = DEFAULT_DB,
    like: Annotated[Path | None, Option(help="Find movement like this take's, in place of a query.")] = None,
    limit: Annotated[int, Option("--limit", "-n", min=1, help="The most results.")] = 10,
    as_json: Annotated[bool, Option("--json", help="Print one result a line, as JSON.")] = False,
    cut: Annotated[Path | None, Option(metavar="DIR", help="Save the matching spans here, as BVH or GLB.")] = None,
    movement: Annotated[bool, Option("--movement", help="Search by movement alone, without names and tags.")] = False,
    start: Annotated[float | None, Option("--from", min=0, help="The example starts at this second.")] = None,
    end: Annotated[float | None, Option("--to", min=0, help="The example ends at this second.")] = None,
    clip: Annotated[str | None, Option(help="The example's clip.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
    model: Model = None,
) -> None:
    """Search an index by meaning: what happens, names and tags. The best matches come first."""
    example = {
        "start": start,
        "end": end,
        "clip": clip,
        "fps": fps,
        "layout": layout,
        "skeleton": skeleton,
        "model": model,
    }
    text = " ".join(query or []).strip() or None
    if (text is None) == (like is None):
        raise typer.BadParameter("give either a query or --like FILE")
    if text and any(value is not None for value in example.values()):
        raise typer.BadParameter("--from, --to, --clip, --fps, --layout, --skeleton and --model go with --like")
    found = kinescribe.find(text, db, like=like, limit=limit, cut=cut, movement=movement, **example)
    if not found:
        note("nothing fits well; these are the nearest" if found.nearest else "nothing matches")
    for match in found or found.nearest:
        typer.echo(json.dumps(msgspec.structs.asdict(match)) if as_json else _line(match))
    for line in found.notes:
        note(line)


def _line(match: kinescribe.Match) -> str:
    path = Path(match.path)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    clip = f" [{match.clip}]" if match.clip else ""
    span = f"{match.start:.1f}-{match.end:.1f} s  frames {match.frames[0]}-{match.frames[1]}"
    return printable(f"{shown}{clip}  {span}  {match.text}  ({match.why})")

"""The `kinescribe` command. Results go to standard output; progress, notes and errors to standard error."""

import gc
import pkgutil
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kinescribe.cli.common.failure import exit_on_error, guarded_output
from kinescribe.cli.common.interrupts import exit_on_signal
from kinescribe.release import RELEASE

# A function, or a Typer of subcommands. Its module is imported only when it runs, or when help lists it.
_COMMANDS = {
    "describe": "describe:describe",
    "view": "view:view",
    "export": "export:export",
    "track": "track:track",
    "ground": "track:ground",
    "live": "live:live",
    "index": "index:index",
    "find": "find:find",
    "train": "train:app",
    "tune": "tune:tune",
    "evaluate": "evaluate:app",
    "plot": "plot:app",
}


class _LazyGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        # Typer lists the commands, and suggests one for a misspelling, from the names alone.
        super().__init__(**{**settings, "commands": dict.fromkeys(_COMMANDS)})

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            return None
        found, holder = pkgutil.resolve_name(f"{__name__}.{_COMMANDS[cmd_name]}"), typer.Typer()
        if isinstance(found, typer.Typer):
            holder.add_typer(found, name=cmd_name)
        else:
            holder.command(cmd_name)(found)
        return typer.main.get_group(holder).commands[cmd_name]

    def invoke(self, ctx: Any) -> Any:
        with exit_on_error():
            return super().invoke(ctx)


app = typer.Typer(cls=_LazyGroup, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"kinescribe {RELEASE}")
        raise typer.Exit


@app.callback()
def _kinescribe(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Who does what, and when."""


def main() -> None:
    # Imports make many objects and no garbage. Searching them, as they load and at exit, slows a short command.
    gc.set_threshold(100_000)
    try:
        with exit_on_signal(), guarded_output():
            app(prog_name="kinescribe")
    finally:
        gc.freeze()

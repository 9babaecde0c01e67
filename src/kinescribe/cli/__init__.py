"""The `kinescribe` command. Results go to standard output; progress, notes and errors to standard error."""

import typer

from kinescribe.cli import describe, evaluate, find, ground, index, live, plot, track, train, tune

app = typer.Typer(
    help="Who does what, and when.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(describe.describe)
app.command()(track.track)
app.command()(ground.ground)
app.command()(live.live)
app.command()(index.index)
app.command()(find.find)
app.add_typer(train.app, name="train")
app.command()(tune.tune)
app.add_typer(evaluate.app, name="evaluate")
app.add_typer(plot.app, name="plot")


def main() -> None:
    app(prog_name="kinescribe")

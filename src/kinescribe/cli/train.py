"""`kinescribe train`, which trains the motion models, the head detector and the depth network."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from kinescribe.cli import train_film
from kinescribe.cli.common.arguments import output_option
from kinescribe.cli.common.options import Fps, Layout, Skeleton
from kinescribe.cli.common.training import check_output_file, read_data, reading_options, training_console
from kinescribe.errors import InputError, reading
from kinescribe.extras import require
from kinescribe.storage.files import check_output, check_room, path_as_text
from kinescribe.storage.outputs import write_output

app = typer.Typer(help="Make a model.", no_args_is_help=True)
app.command()(train_film.film)


@app.command()
def motion(
    data: Annotated[
        Path,
        Option(
            help="Your takes with a CSV of sentences or corrected descriptions, KIT-ML, HumanML3D, or the public sets.",
            readable=False,
        ),
    ] = Path("../shared/data/motion"),
    output: Annotated[Path, output_option("The model to write.")] = Path("motion-2.model"),
    config: Annotated[
        str | None, Option(help="Train the paper's model from scratch: kit-ml, humanml3d, quick, or a TOML file.")
    ] = None,
    base: Annotated[
        Path | None, Option("--from", help="The model to add your moves to.", show_default="the bundled one")
    ] = None,
    others: Annotated[
        Path | None,
        Option(help="A folder of takes that don't show your moves, to lower and count false alarms.", readable=False),
    ] = None,
    steps: Annotated[int | None, Option(min=1, help="How many batches to train on.")] = None,
    fps: Fps = None,
    layout: Layout = None,
    skeleton: Skeleton = None,
) -> None:
    """Teach the bundled model your own moves, train the paper's model, or rebuild the bundled one.

    Without --config, your own takes are added to the bundled model, KIT-ML and HumanML3D train the paper's model
    with its settings, and the public sets rebuild the bundled model. Those two resume from OUTPUT.checkpoint.
    """
    if config and base:
        raise typer.BadParameter("starts from scratch, so it can't go with --from", param_hint="--config")
    require("training", "train")
    check_output_file(output, "model", ".model")
    from kinescribe.training.motion.datasets import kind_of

    kind, console, checkpoints = kind_of(data), training_console(), output.with_suffix(".checkpoint")
    if base and kind != "own":
        raise InputError("is a published set, and --from adds your own moves; leave --from out", data)
    if others and (config or kind != "own"):
        raise typer.BadParameter("is only for teaching your own moves", param_hint="--others")
    if kind == "own" and not config:
        from kinescribe.training.motion.teaching import teach

        teach(data, base, output, console, steps=steps, others=others, **reading_options(fps, layout, skeleton))
    elif kind == "public" and not config:
        from kinescribe.training.motion.recipe import STEPS, read_training_sets, train

        train(read_training_sets(data, console), output, checkpoints, steps or STEPS, console)
    else:
        from kinescribe.training.motion.paper.config import changed, read_config, usual_preset
        from kinescribe.training.motion.paper.recipe import train_captioner

        chosen = read_config(config or usual_preset(kind))
        chosen = changed(chosen, {"batches": steps} if steps else {})
        examples = read_data(data, chosen.split_seed, reading_options(fps, layout, skeleton), console)
        with reading(data):
            trained = train_captioner(examples, chosen, path_as_text(output.stem), checkpoints, console)
        write_output(output, trained.model)
    console.print(f"wrote {output}")


@app.command()
def heads(
    data: Annotated[Path, Option(help="The folder of video sets.")] = Path("../shared/data/video"),
    output: Annotated[Path, output_option("The folder to write the weights in.")] = Path("film-1"),
    steps: Annotated[int, Option(min=1, help="Batches for the detector; the other stages scale with it.")] = 7500,
) -> None:
    """Rebuild the bundled head detector and the head classifier. Run it again to resume from OUTPUT/checkpoints."""
    require("training on film", "film", "ground", "train")
    check_output(output)
    check_room(output / "checkpoint" if output.is_dir() else output)

    from kinescribe.training.film.recipe import train

    console = training_console()
    train(data, output, steps, console)
    console.print(f"wrote {output}")


@app.command()
def phrases(output: Annotated[Path, output_option("The file to write.")] = Path("phrases-1.npz")) -> None:
    """Rebuild the bundled embeddings of the phrases that a film's draft starts from."""
    require("embedding phrases", "film")
    check_output(output)

    from kinescribe.film.networks.matcher import Matcher
    from kinescribe.storage.outputs import write_output
    from kinescribe.training.film.phrases import embedded_books

    write_output(output, embedded_books(Matcher(None).phrases))
    training_console().print(f"wrote {output}")


@app.command()
def search(
    data: Annotated[Path, Option(help="The folder of motion sets.")] = Path("../shared/data/motion"),
    output: Annotated[Path, output_option("The folder to write the weights in.")] = Path("search-1"),
    steps: Annotated[int, Option(min=1, help="Batches for the gist network.")] = 1500,
) -> None:
    """Rebuild the bundled word vectors and gists, by which `find` searches."""
    require("training", "train", "evaluate")
    check_output(output)

    from kinescribe.training.motion.recipe import read_training_sets
    from kinescribe.training.search.recipe import train

    console = training_console()
    train(read_training_sets(data, console), output, steps, console)
    console.print(f"wrote {output}")


@app.command()
def depth(
    data: Annotated[Path, Option(help="The folder of motion sets.")] = Path("../shared/data/motion"),
    output: Annotated[Path, output_option("The folder to write the networks in.")] = Path("picture-1"),
    start: Annotated[Path | None, Option("--from", help="The motion model to start from.", readable=False)] = None,
    steps: Annotated[int, Option(min=1, help="Batches for each network.")] = 10_000,
) -> None:
    """Rebuild the two bundled networks for points in a picture. Run it again to resume."""
    require("training", "train")
    check_output(output)
    check_room(output / "checkpoint" if output.is_dir() else output)

    from kinescribe.motion.model.bundled import BUNDLED
    from kinescribe.training.motion.pictures.recipe import train
    from kinescribe.training.motion.recipe import read_training_sets
    from kinescribe.training.motion.teaching.model_file import ModelFile

    console, model = training_console(), ModelFile.read(start or BUNDLED)
    train(read_training_sets(data, console), model, output, steps, console)
    console.print(f"wrote {output}")

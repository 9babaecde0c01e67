"""Every clip of an index with its tags, to be written as one file."""

import os
from pathlib import Path

from kinescribe.errors import OutputError
from kinescribe.export.collection import Listed, written
from kinescribe.library import store
from kinescribe.library.tags import Tags
from kinescribe.storage.files import path_as_text


def whole_library(db: Path, output: Path, folder: str = "") -> bytes:
    """In the format that the output's extension names. `folder` leaves out the files that aren't under it."""
    if output.suffix.lower() not in (".csv", ".json"):
        raise OutputError("can't hold a library; end its name with .csv or .json", output)
    with store.opened(db, writing=False) as connection:
        tags = Tags.beside(db).by_clip(connection)
        rows = connection.execute(
            "SELECT clips.id, path, name FROM clips JOIN files ON files.id = file ORDER BY path, clips.id"
        )
        clips = [
            Listed(
                path_as_text(path),
                name,
                tags[clip].tags if clip in tags else [],
                store.description_of(connection, clip),
            )
            for clip, path, name in rows.fetchall()
            if os.fsdecode(path).startswith(os.path.join(folder, ""))
        ]
    return written(clips, output)

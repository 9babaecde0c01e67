"""The call that searches an index."""

import os
from os import PathLike
from pathlib import Path
from typing import Any

from kinescribe.errors import InputError
from kinescribe.files import check_output, make_folder
from kinescribe.library import DEFAULT_DB, store
from kinescribe.library.records import Found
from kinescribe.motion.model_file import fingerprint


def find(
    query: str | None = None,
    db: str | PathLike[str] = DEFAULT_DB,
    *,
    like: str | PathLike[str] | None = None,
    limit: int = 10,
    cut: str | PathLike[str] | None = None,
    **example: Any,
) -> Found:
    """The spans that `query` describes, or that move like the motion file `like`, best first.

    `example` holds the options of `describe` for reading `like`. `cut` is a folder for the spans of BVH takes.
    """
    if (query is None) == (like is None) or limit < 1:
        raise InputError("give either a query or an example (like=), and a limit of 1 or more")
    if cut is not None:
        check_output(Path(cut))
    with store.opened(Path(db), writing=False) as connection:
        if like is None:
            if given := [name for name, value in example.items() if value is not None]:
                raise InputError(f"{given[0]} applies only to an example; leave it out")
            from kinescribe.library.search import search

            found = search(connection, query or "", limit)
        else:
            from kinescribe.library import similar
            from kinescribe.motion.clips import Request

            request = Request.of(**example, only_one=True)
            found = similar.like(connection, Path(like), request, fingerprint(example.get("model")), limit)
        if missing := sum(not os.path.exists(match.path) for match in found):
            found.notes.append(f"{missing} of these are no longer there; index the folder above them again")
        if cut is not None and found:
            from kinescribe.library.cutting import cut_all

            make_folder(Path(cut))
            found.notes += cut_all(connection, found, Path(cut))
    return found

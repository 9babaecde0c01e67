"""Getting a model's files into Hugging Face's cache whole, whatever became of the last attempt."""

import errno
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled, RemoteEntryNotFoundError

from kinescribe.errors import ModelError
from kinescribe.integrity import cached_digest, is_intact

_OR_FOLDER = "or give a folder with --models"
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, errno.EIO)


def downloaded(name: str, files: Sequence[str]) -> Path:
    """The folder that holds `files`. The network is used only if one is missing or damaged."""
    cached = _newest_copy(name, files)
    verdicts = [_verdict(path) for path in cached]
    if not all(verdicts):
        is_damaged = any(path and verdict is False for path, verdict in zip(cached, verdicts, strict=True))
        try:
            with _explained(name, f"{name} is damaged, and can't be downloaded again" if is_damaged else None):
                cached = [_fetched(name, file) for file in files]
        except ModelError:
            if False in verdicts:  # otherwise all are there, and only the hub's digests are out of reach
                raise
    return Path(str(cached[0])).parents[files[0].count("/")]


def _newest_copy(name: str, files: Sequence[str]) -> list[Path | None]:
    """Fetching any file moves the cache on to the hub's latest revision, which may not hold the others yet."""
    older = []
    with suppress(OSError):
        older = [path.name for path in sorted(_store(name).glob("snapshots/*"), key=os.path.getmtime, reverse=True)]
    copies = [[_cached(name, file, revision) for file in files] for revision in (None, *older)]
    return next(filter(all, copies), copies[0])


def _store(name: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")


def _cached(name: str, file: str, revision: str | None) -> Path | None:
    try:
        path = try_to_load_from_cache(name, file, revision=revision)
    except (OSError, ValueError):  # the note of the revision can't be read
        return None
    return Path(path) if isinstance(path, str) else None


def _verdict(path: Path | None) -> bool | None:
    try:
        return is_intact(path, cached_digest(path)) if path else False
    except OSError:
        return False


def _fetched(name: str, file: str) -> Path:
    # Asked apart from the download, which would retry for half a minute when there is no network at all.
    wanted = get_hf_file_metadata(hf_hub_url(name, file), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    store = _store(name)
    _clear_abandoned(store)
    for again in (False, True):
        if again:
            logging.getLogger(__name__).warning("%s of %s is damaged; downloading it again", Path(file).name, name)
        if again or not (_cached(name, file, wanted.commit_hash) or (store / "blobs" / str(wanted.etag)).exists()):
            _check_space(name, wanted.size or 0)
        path = Path(hf_hub_download(name, file, force_download=again))
        with suppress(OSError):
            if is_intact(path, wanted.etag) is not False:
                return path
    raise ModelError(f"{name} arrives damaged; check the proxy and the disk and run this again, {_OR_FOLDER}")


def _clear_abandoned(store: Path) -> None:
    """A killed download leaves its part behind, and the client neither resumes nor removes it."""
    for part in store.glob("blobs/*.*.incomplete"):
        lock = store.parent / ".locks" / store.name / f"{part.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):  # a download that is still running holds the lock
            part.unlink()


def _check_space(name: str, size: int) -> None:
    cache = Path(constants.HF_HUB_CACHE)
    cache.mkdir(parents=True, exist_ok=True)
    if (free := shutil.disk_usage(cache).free) < size:
        cause = f"has {free / 1e6:.0f} MB free, and {name} needs {size / 1e6:.0f} MB"
        raise ModelError(f"{cause}; free some space, or set HF_HOME to another disk", cache)


@contextmanager
def _explained(name: str, failure: str | None) -> Iterator[None]:
    """One line in place of the client's errors and its warning for every retry."""
    failure = failure or f"{name} can't be downloaded"
    retries = logging.getLogger("huggingface_hub.file_download")
    level = retries.level
    retries.setLevel(logging.ERROR)
    try:
        yield
    except ModelError:
        raise
    except OfflineModeIsEnabled as error:
        raise ModelError(f"{failure} while HF_HUB_OFFLINE is set; unset it, {_OR_FOLDER}") from error
    except RemoteEntryNotFoundError as error:
        missing = error.response.url.path.rpartition("/")[2]
        raise ModelError(f"{name} has no {missing}; check the name, {_OR_FOLDER}") from error
    except HfHubHTTPError as error:
        answer = f"the hub answers {error.response.status_code}"
        raise ModelError(f"{failure} ({answer}); run this again later, {_OR_FOLDER}") from error
    except Exception as error:  # the client raises errors of several libraries
        if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
            fix = "check this folder and its space, or set HF_HOME to another"
            raise ModelError(f"{failure} ({error.strerror}); {fix}", constants.HF_HUB_CACHE) from error
        cause = f"{failure} ({type(error).__name__})"
        raise ModelError(f"{cause}; check the network and run this again, {_OR_FOLDER}") from error
    finally:
        retries.setLevel(level)

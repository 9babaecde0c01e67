"""Downloading a model's files into Hugging Face's cache, and replacing any that are damaged or half done."""

import errno
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from huggingface_hub import HfFileMetadata, constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled, RemoteEntryNotFoundError

from kinescribe.errors import ModelError
from kinescribe.models.integrity import cached_digest, is_intact
from kinescribe.models.pins import Pin

_OR_FOLDER = "or give a folder with --models"
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR, errno.EIO)


def downloaded(pin: Pin) -> Path:
    """The folder that holds the files. The network is used only if one is missing or damaged."""
    store = Path(constants.HF_HUB_CACHE, f"models--{pin.name.replace('/', '--')}")
    copies = []
    with suppress(OSError):  # the digests decide, so a copy that was fetched as another revision serves too
        copies = [folder for folder in store.glob("snapshots/*") if all((folder / one).exists() for one in pin.files)]
        for folder in sorted(copies, key=lambda folder: (folder.name != pin.revision, -os.path.getmtime(folder))):
            if all(_is_whole(folder / file, digest) for file, digest in pin.files.items()):
                return folder
    failure = "is damaged or outdated, and can't be downloaded again" if copies else "can't be downloaded"
    with _with_plain_errors(pin.name, f"{pin.name} {failure}"):
        wanted = _on_the_hub(pin)
        _clear_abandoned(store)
        for file, metadata in wanted.items():
            _fetch(pin, file, metadata, store)
    return store / "snapshots" / str(metadata.commit_hash)


def _is_whole(file: Path, digest: str | None) -> bool:
    try:
        return is_intact(file, digest or cached_digest(file))
    except OSError:
        return False


def _on_the_hub(pin: Pin) -> dict[str, HfFileMetadata]:
    """Each file's metadata. This fails at once with no network, where a download would retry for half a minute."""

    def at(revision: str) -> dict[str, HfFileMetadata]:
        urls = {file: hf_hub_url(pin.name, file, revision=revision) for file in pin.files}
        return {file: get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT) for file, url in urls.items()}

    try:
        return at(pin.revision)
    except HfHubHTTPError:  # a mirror may keep only the latest revision, whose files may be the same
        latest = at("main")
    if any(digest not in (None, latest[file].etag) for file, digest in pin.files.items()):
        raise ModelError(f"the hub lacks revision {pin.revision[:7]} of {pin.name}; run this again later, {_OR_FOLDER}")
    return latest


def _fetch(pin: Pin, file: str, wanted: HfFileMetadata, store: Path) -> None:
    held = (store / "blobs" / str(wanted.etag), store / "snapshots" / str(wanted.commit_hash) / file)
    for again in (False, True):
        if again:
            logging.getLogger(__name__).warning("%s of %s is damaged; downloading it again", Path(file).name, pin.name)
        if again or not any(map(Path.exists, held)):
            _check_space(pin.name, wanted.size or 0)
        path = hf_hub_download(pin.name, file, revision=wanted.commit_hash, force_download=again)
        if _is_whole(Path(path), pin.files[file] or wanted.etag):
            return
    raise ModelError(f"{pin.name} arrives damaged; check the proxy and the disk and run this again, {_OR_FOLDER}")


def _clear_abandoned(store: Path) -> None:
    """Remove the partial files of killed downloads, which the client neither resumes nor removes."""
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
def _with_plain_errors(name: str, failure: str) -> Iterator[None]:
    """Turn the client's errors into one line, and silence its warning for every retry."""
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

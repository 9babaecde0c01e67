"""The parts of a glTF 2.0 file that hold motion, and the numbers behind its accessors."""

import base64
import struct
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal
from urllib.parse import unquote

import msgspec
import numpy as np
from msgspec import Meta, Struct

from kinescribe.errors import InputError
from kinescribe.motion.kinematics.joints import Array
from kinescribe.motion.kinematics.limits import MAX_FRAMES, check_size
from kinescribe.motion.readers import EXPORT_AGAIN

ANOTHER_EXPORTER = "write it with another glTF 2.0 exporter, such as Blender's"
Index = Annotated[int, Meta(ge=0, le=2**32)]
Count = Annotated[int, Meta(ge=1, le=3 * MAX_FRAMES)]
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_MOST_UNSTORED = 100_000  # zeros that take no room in the file
_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


class _Part(Struct, rename="camel", kw_only=True):
    pass


class Buffer(_Part):
    uri: str | None = None


class View(_Part):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0


class Stored(_Part):
    buffer_view: Index | None = None
    byte_offset: Index = 0
    component_type: int = 5126


class Sparse(_Part):
    count: Count
    indices: Stored
    values: Stored


class Accessor(Stored, kw_only=True):
    count: Index
    type: str
    normalized: bool = False
    sparse: Sparse | None = None


class Node(_Part):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    translation: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None


class Skin(_Part):
    joints: list[Index]


class Target(_Part):
    path: str
    node: int = -1


class Channel(_Part):
    sampler: Index
    target: Target


class Sampler(_Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(_Part):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    name: str = ""


class Document(_Part):
    nodes: tuple[Node, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[View, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    extensions_required: tuple[str, ...] = ()
    extensions: dict[str, msgspec.Raw] = {}


class GltfFile:
    def __init__(self, path: Path) -> None:
        self._folder = path.parent
        text, self._binary = _chunks(memoryview(path.read_bytes()))
        try:
            self.document = msgspec.json.decode(str(text, "utf-8-sig").rstrip("\0"), type=Document)
        except msgspec.ValidationError as error:
            raise InputError(f"is not glTF 2.0 ({error}); {ANOTHER_EXPORTER}") from error
        except UnicodeDecodeError as error:
            raise InputError("is not glTF, whose text is always UTF-8; save it as that") from error
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"is damaged, or not glTF 2.0 ({error}); {EXPORT_AGAIN}") from error
        if any("meshopt" in name for name in self.document.extensions_required):
            raise InputError("is compressed with meshopt; export it again without compression")
        self._buffers: dict[int, memoryview] = {}

    def companions(self) -> list[Path]:
        uris = [buffer.uri for buffer in self.document.buffers if buffer.uri]
        return [self._beside(uri) for uri in uris if not uri.startswith("data:")]

    def numbers(self, index: int) -> Array:
        """An accessor's values, (count, width). Raises LookupError or ValueError if it points at nothing."""
        accessor = self.document.accessors[index]
        width, kind = _WIDTHS[accessor.type], accessor.component_type
        values = self._stored(accessor, kind, accessor.count, width)
        if sparse := accessor.sparse:
            rows = self._stored(sparse.indices, sparse.indices.component_type, sparse.count, 1)[:, 0]
            values = values.copy()
            values[rows] = self._stored(sparse.values, kind, sparse.count, width)
        return np.maximum(values / np.iinfo(values.dtype).max, -1) if accessor.normalized else values

    def _stored(self, stored: Stored, component: int, count: int, width: int) -> Array:
        kind = np.dtype(_COMPONENTS[component])
        if not 0 < count <= (_MOST_UNSTORED if stored.buffer_view is None else 3 * MAX_FRAMES):
            raise ValueError(count)
        if stored.buffer_view is None:
            return np.broadcast_to(np.zeros(1, kind), (count, width))
        view = self.document.buffer_views[stored.buffer_view]
        content = self._buffer(view.buffer)[view.byte_offset : view.byte_offset + view.byte_length]
        stride = view.byte_stride or width * kind.itemsize
        if stored.byte_offset + stride * (count - 1) + width * kind.itemsize > len(content):
            raise InputError(f"is cut off: an animation runs past the end of its data; {EXPORT_AGAIN}")
        return np.ndarray((count, width), kind, content, stored.byte_offset, (stride, kind.itemsize))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.document.buffers[index].uri
            if uri is None:
                self._buffers[index] = self._binary
            elif uri.startswith("data:"):
                self._buffers[index] = memoryview(base64.b64decode(uri.partition(",")[2]))
            else:
                path = self._beside(uri)
                if not path.is_file():
                    raise InputError(f"needs {path.name}, which isn't there; copy it beside the .gltf file")
                check_size(path.stat().st_size)
                self._buffers[index] = memoryview(path.read_bytes())
        return self._buffers[index]

    def _beside(self, uri: str) -> Path:
        """A buffer's path. It must be in the file's own folder, since a stranger's file could name any other."""
        relative = PurePosixPath(unquote(uri).replace("\\", "/"))
        if ":" in str(relative) or "\0" in str(relative) or relative.is_absolute() or ".." in relative.parts:
            raise InputError(f"keeps its data outside its own folder ({uri[:60]}); export it as one .glb file")
        return self._folder / relative


def _chunks(content: memoryview) -> tuple[memoryview, memoryview]:
    """The JSON and the binary chunk."""
    if content[:4] != b"glTF" or len(content) < 20:
        return content, memoryview(b"")
    version, whole, size = struct.unpack_from("<3I", content, 4)
    if version != 2:
        raise InputError(f"is glTF version {version}; export it as glTF 2.0")
    if whole > len(content):
        raise InputError(f"is cut off: it holds {len(content)} of its {whole} bytes; {EXPORT_AGAIN}")
    return content[20 : 20 + size], content[28 + size :]

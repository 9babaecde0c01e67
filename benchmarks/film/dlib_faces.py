"""dlib's face network (King 2017, CC0) as an ONNX recogniser, for measuring the face cue where SFace can't be had.

The weights come from the `face_recognition_models` package, which is used for this alone.
"""

import re
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from kinescribe.film.networks.graph import Graph

_WEIGHTS = "face_recognition_models/models/dlib_face_recognition_resnet_model_v1.dat"
_BLOCKS = [(32, 1)] * 3 + [(64, 2), *[(64, 1)] * 3, (128, 2), *[(128, 1)] * 2, (256, 2), *[(256, 1)] * 2, (256, 2)]
"""Each residual block's channels and stride."""


def write_recogniser(path: Path) -> Path:
    content = distribution("face_recognition_models").locate_file(_WEIGHTS).read_bytes()
    tensors = (_tensor(content, name.end()) for name in re.finditer(rb"\x01[\x04-\x07](con_\d?|affine_|fc_2)", content))
    graph = Graph(exact=True)

    def layer(rows, inputs, outputs, side, stride):
        own, (scale, shift) = next(tensors), next(tensors).reshape(2, outputs, 1, 1)
        kernel = own[:-outputs].reshape(outputs, inputs, side, side)
        maps = graph("Conv", rows, kernel, own[-outputs:], strides=[stride] * 2, pads=[2 - stride] * 4)
        return graph("Add", graph("Mul", maps, scale), shift)

    mean = np.array([122.782, 117.001, 104.298], np.float32)[:, None, None]
    face = graph("Mul", graph("Sub", graph.input("face", shape=[1, 3, 112, 112]), mean), 1 / 256)
    # dlib frames a face lower than ArcFace does, and at 150 pixels.
    face = graph(
        "Resize",
        graph("Pad", face, [0, 0, -19, -4, 0, 0, 11, -4], mode="edge"),
        "",
        "",
        [1, 3, 150, 150],
        mode="linear",
    )
    maps = graph("MaxPool", graph("Relu", layer(face, 3, 32, 7, 2)), kernel_shape=[3, 3], strides=[2, 2])
    inputs, side = 32, 35
    for outputs, stride in _BLOCKS:
        change = layer(graph("Relu", layer(maps, inputs, outputs, 3, stride)), outputs, outputs, 3, 1)
        if stride == 2:
            short, side = side // 2 - (side - 1) // 2, side // 2
            maps = graph("AveragePool", maps, kernel_shape=[2, 2], strides=[2, 2])
            maps = graph("Pad", maps, [0] * 5 + [outputs - inputs, 0, 0])
            change = graph("Pad", change, [0] * 6 + [short] * 2)
        maps, inputs = graph("Relu", graph("Add", maps, change)), outputs
    pooled = graph("Flatten", graph("GlobalAveragePool", maps))
    path.write_bytes(graph.to_bytes([graph("MatMul", pooled, next(tensors).reshape(256, 128))]))
    return path


def _tensor(content: bytes, place: int) -> np.ndarray:
    """The next tensor's values. dlib writes a whole number as its length and then its bytes."""
    place += 5 if content[:place].endswith(b"fc_2") else 0  # past its two widths
    numbers = []
    for _ in range(5):  # a version, and four sides
        numbers.append(int.from_bytes(content[place + 1 : place + 1 + content[place]], "little"))
        place += 1 + content[place]
    return np.frombuffer(content, "<f4", np.prod(numbers[1:]), place)

"""The head detector as an ONNX file."""

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from kinescribe.training.checked_export import export_checked
from kinescribe.training.film.heads.loss import edge_distances
from kinescribe.training.film.heads.network import HeadNetwork


class _InHundreds(nn.Module):
    """Edges in hundreds of pixels, so that one tolerance suits both outputs."""

    def __init__(self, network: HeadNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        raw = self.network(pictures)
        return raw[:, :1].sigmoid(), edge_distances(raw[:, 1:]) / 100


def export_heads(network: HeadNetwork) -> bytes:
    samples = [(torch.randint(256, (1, *shape, 3), dtype=torch.uint8),) for shape in ((192, 192), (96, 320))]
    cells = {2: "rows", 3: "columns"}
    axes = {"pictures": {1: "height", 2: "width"}, "scores": cells, "edges": cells}
    return _stored_at_half_size(export_checked(_InHundreds(network), samples, ["pictures"], ["scores", "edges"], axes))


def _stored_at_half_size(content: bytes) -> bytes:
    """Large weights become float16, which ONNX Runtime widens again as it loads them."""
    model = onnx.load_from_string(content)
    for weight in model.graph.initializer:
        values, name = numpy_helper.to_array(weight), weight.name
        if values.dtype == np.float32 and values.size > 4096:
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    return model.SerializeToString()

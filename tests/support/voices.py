"""A Piper voice that hums: one steady note, which lasts longer for more phonemes."""

import json

import numpy as np
import onnx
from piper.phoneme_ids import DEFAULT_PHONEME_ID_MAP

NOTE = 1000
_RATE, _SAMPLES_A_SYMBOL = 22050, 600

_GRAPH = f"""
<ir_version: 8, opset_import: ["" : 17]>
hum (int64[1, n] input, int64[1] input_lengths, float[3] scales) => (float[m] output)
<float zero = {{0}}, float each = {{{_SAMPLES_A_SYMBOL * 2 * np.pi * NOTE / _RATE}}},
 float step = {{{2 * np.pi * NOTE / _RATE}}}>
{{
    count = Cast <to = 1> (input_lengths)
    scalar = Squeeze (count)
    end = Mul (scalar, each)
    phase = Range (zero, end, step)
    output = Sin (phase)
}}
"""


def write_voice(path, language="en"):
    onnx.save(onnx.parser.parse_model(_GRAPH), path)
    config = {
        "num_symbols": 256,
        "num_speakers": 1,
        "audio": {"sample_rate": _RATE},
        "espeak": {"voice": language},
        "phoneme_id_map": DEFAULT_PHONEME_ID_MAP,
    }
    path.with_name(f"{path.name}.json").write_text(json.dumps(config))
    return path

"""The converted networks, against arithmetic in single precision and against `transformers`."""

import os
import threading

import numpy as np
import onnxruntime
import pytest
from downloads import repin
from faults import room_for
from films import backdrop
from safetensors.numpy import save_file

from kinescribe import ModelError
from kinescribe.film.networks import converted
from kinescribe.film.networks.appearance import TAPPED, appearance
from kinescribe.film.networks.converted import Network, Weights
from kinescribe.film.networks.graph import Graph, in_bytes
from kinescribe.film.networks.language import Language
from kinescribe.film.networks.matcher import Matcher
from kinescribe.models import runtime, threads
from kinescribe.models.pins import APPEARANCE, MATCHING, WORDING
from kinescribe.models.threads import cores, in_threads

WEIGHT, ROWS = (np.random.default_rng(0).normal(size=shape).astype(np.float32) for shape in [(40, 256), (1, 9, 256)])


def error(found, expected):
    return np.linalg.norm(found - np.asarray(expected)) / np.linalg.norm(expected)


@pytest.fixture
def product(tmp_path, monkeypatch):
    """Runs a network of one layer afresh, and counts its conversions."""
    monkeypatch.setattr(converted, "user_cache_path", lambda name: tmp_path / name)
    folder = tmp_path / "dinov2-small"
    folder.mkdir()
    (folder / "config.json").write_text("{}")
    pin = APPEARANCE._replace(files=dict(APPEARANCE.files))

    def publish(weight):
        save_file({"only.weight": weight}, folder / "model.safetensors")
        repin(monkeypatch, pin, folder)

    def layer(graph, weights):
        run.conversions += 1
        return graph.linear(graph.input("rows"), weights.layer("only", biased=False))

    def run(rows=ROWS):
        return Network(layer, pin, tmp_path)(rows=rows)[0]

    publish(WEIGHT)
    run.conversions, run.publish = 0, publish
    return run


def test_8_bits_keep_small_values_beside_a_huge_one_whatever_else_is_in_the_batch(product):
    rows = ROWS.copy()
    rows[0, 0] *= 1000
    rows[..., 7] = 60
    rest = np.delete(rows, 7, -1)[0, 1:] @ np.delete(WEIGHT, 7, -1).T
    assert error(product(rows)[0, 1:] - 60 * WEIGHT[:, 7], rest) < 0.06
    assert (product(rows)[0, 1:] == product(rows[:, 1:])[0]).all()


def test_no_pair_of_products_can_overflow_16_bits():
    whole = in_bytes(np.vstack([WEIGHT, np.eye(256, dtype=np.float32)]))[0].astype(int)
    for part in (whole.clip(min=0), whole.clip(max=0)):
        assert 255 * abs(part[::2] + part[1::2]).max() < 2**15


def test_a_graph_is_kept_until_it_is_damaged_or_its_weights_change(product, tmp_path):
    first = product()
    assert (product() == first).all() and product.conversions == 1
    (kept,) = tmp_path.rglob("*.onnx")
    assert kept.name.startswith("dinov2-small-layer-")
    kept.write_bytes(kept.read_bytes()[:-4000] + bytes(4000))
    assert (product() == first).all() and (product() == first).all() and product.conversions == 2
    product.publish(-WEIGHT)
    assert product() == pytest.approx(-first) and len(list(tmp_path.rglob("*.onnx"))) == 1


def test_a_graph_that_cannot_be_kept_still_runs(product, tmp_path):
    with room_for(1000):
        assert error(product(), ROWS @ WEIGHT.T) < 0.02
    assert not list(tmp_path.glob("kinescribe/graphs/*"))


def test_weights_that_fail_to_run_are_reported(product):
    product.publish(WEIGHT[:, :64].copy())
    with pytest.raises(ModelError, match=r"is damaged.*fetch it again"):
        product()


@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.skipif(runtime.has_gpu(), reason="there is a GPU")
def test_a_build_for_cuda_with_no_card_is_not_taken_for_a_gpu(monkeypatch):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert not runtime.has_gpu.__wrapped__()


def test_appearance_matches_transformers_exactly_in_single_precision_and_closely_in_8_bits(hub):
    import torch
    from transformers import Dinov2Model

    pictures = np.stack([backdrop(seed, 112, 112) for seed in (1, 2)])
    with torch.inference_mode():
        pixels = (torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255 - 0.45) / 0.226
        theirs = Dinov2Model.from_pretrained(hub[APPEARANCE.name])(pixels, output_hidden_states=True)
    patches = [torch.nn.functional.layer_norm(theirs.hidden_states[layer][:, 1:], [384]) for layer in TAPPED]
    expected = [theirs.pooler_output.numpy(), *(one.unflatten(1, (8, 8)).numpy() for one in patches)]
    graph = Graph(exact=True)
    exact = runtime.open_graph(graph.to_bytes(appearance(graph, Weights(hub[APPEARANCE.name] / "model.safetensors"))))
    assert max(map(error, exact.run(None, {"pictures": pictures}), expected)) < 1e-3
    assert max(map(error, Network(appearance, APPEARANCE, None)(pictures=pictures), expected)) < 0.2


def test_language_matches_transformers_when_it_carries_on_from_its_memory(hub):
    import torch
    from tokenizers import Tokenizer
    from transformers import SmolVLMForConditionalGeneration

    tokenizer = Tokenizer.from_file(str(hub[WORDING.name] / "tokenizer.json"))
    tokens = tokenizer.encode("<|im_start|>User: Count: one, two, three, four,").ids
    with torch.inference_mode():
        theirs = SmolVLMForConditionalGeneration.from_pretrained(hub[WORDING.name])(torch.tensor([tokens])).logits[
            0, -1
        ]
    language, best = Language(None), theirs.topk(20).indices.tolist()
    _, memory = language.read(language.embedded(tokens[:-3])[None])
    states, _ = language.read(language.embedded(tokens[-3:])[None], memory)
    assert language.likeliest(states).tolist() == best[:1]
    assert language.unembedded(best) @ states[0, 0] == pytest.approx(theirs[best].numpy(), abs=1)


def test_work_is_spread_over_the_cores_in_order_and_only_a_little_ahead():
    together, taken = threading.Barrier(cores(), timeout=20), []

    def work(number):
        if number < cores():
            together.wait()
        return -number

    results = in_threads(work, (taken.append(number) or number for number in range(100)))
    assert next(results) == 0 and len(taken) <= 2 * cores() + 1
    assert list(results) == [-number for number in range(1, 100)]


@pytest.mark.parametrize(("limit", "expected"), [("max 100000", 6), ("150000 100000", 2), (None, 6)])
def test_a_containers_quota_limits_the_cores(limit, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(6), raising=False)
    monkeypatch.setattr(threads, "_CGROUP", tmp_path)
    if limit:
        (tmp_path / "cpu.max").write_text(limit)
    assert threads._usable_cores.__wrapped__() == expected


def test_work_that_nobody_waits_for_stops_at_its_next_network(product):
    runs, begun = [], threading.Event()

    def work(number):
        while number and len(runs) < 2000:
            begun.set()
            runs.append(product())

    results = in_threads(work, range(2), 2)
    next(results)
    assert begun.wait(20)
    results.close()
    assert len(runs) < 2000


def test_the_matcher_agrees_with_transformers(hub):
    import torch
    from transformers import SiglipModel

    matcher, picture, phrase = Matcher(None), backdrop(1, 224, 224), "coloured blocks."
    tokens = (matcher._tokenizer.encode(phrase).ids + [0] * 64)[:64]
    with torch.inference_mode():
        pixels = torch.from_numpy(picture).permute(2, 0, 1)[None] / 127.5 - 1
        theirs = SiglipModel.from_pretrained(hub[MATCHING.name])(torch.tensor([tokens]), pixels)
    assert matcher.picture(picture) @ theirs.image_embeds[0].numpy() > 0.98
    assert matcher.phrases([phrase])[0] @ theirs.text_embeds[0].numpy() > 0.98

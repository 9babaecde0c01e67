"""The neural scores, with tiny untrained networks. benchmarks/scorers.py checks the real ones."""

import math

import numpy as np
import pytest
from downloads import repin

from kinescribe.errors import KinescribeError, ModelError
from kinescribe.models.pins import SENTENCE_MEANING, TOKEN_MEANING
from kinescribe.scoring.evaluation import References, score_sentences
from kinescribe.scoring.meaning import BertScore, Meaning, Similarity, greedy_f1

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["<s>", "<pad>", "</s>", "<unk>", "he", "walks", "runs", "sits", "far"]
BASELINE = 0.83122575


@pytest.fixture(scope="module")
def networks():
    torch.manual_seed(0)
    sizes = {"vocab_size": len(WORDS), "hidden_size": 8, "num_attention_heads": 1, "intermediate_size": 8}
    return {
        "roberta-large": transformers.RobertaModel(
            transformers.RobertaConfig(num_hidden_layers=18, initializer_range=0.3, **sizes)
        ).eval(),
        "paraphrase-mpnet-base-v2": transformers.MPNetModel(
            transformers.MPNetConfig(num_hidden_layers=1, **sizes)
        ).eval(),
    }


@pytest.fixture(scope="module")
def models(networks, tmp_path_factory):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    folder = tmp_path_factory.mktemp("models")
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    for name, network in networks.items():
        network.save_pretrained(folder / name)
        tokenizer.save(str(folder / name / "tokenizer.json"))
    with pytest.MonkeyPatch.context() as patch:
        for pin in (TOKEN_MEANING, SENTENCE_MEANING):
            repin(patch, pin, folder / pin.short_name)
        yield folder


def states(network, sentence, layer):
    ids = torch.tensor([[0, *map(WORDS.index, sentence.split()), 2]])
    with torch.no_grad():
        return network(ids, output_hidden_states=True).hidden_states[layer][0]


def test_greedy_matching_matches_a_case_worked_by_hand():
    said, wanted = np.array([[1, 0], [0, 1]]), np.array([[1, 0], [0.8, 0.6], [0, -1]])
    precision, recall = (1 * 1 + 3 * 0.6) / 4, (1 + 0.8 + 2 * 0) / 4
    expected = 2 * precision * recall / (precision + recall)
    assert greedy_f1(said, np.array([1, 3]), wanted, np.array([1, 1, 2])) == pytest.approx(expected)


def test_similarity_averages_each_predictions_best_reference_then_the_takes(networks, models):
    def cosine(*pair):
        vectors = [states(networks["paraphrase-mpnet-base-v2"], sentence, -1).mean(0) for sentence in pair]
        return torch.cosine_similarity(*vectors, dim=0).item()

    first = (1 + max(cosine("he sits", "he walks"), cosine("he sits", "runs far"))) / 2
    expected = 100 * (first + cosine("far", "he runs")) / 2
    score = Similarity(models)([["he walks", "he sits"], "far"], [["he walks", "runs far"], ["he runs"]])
    assert score == pytest.approx(expected, abs=1e-3)
    assert score < 99


def test_bertscore_reads_layer_17_weighs_by_idf_and_rescales(networks, models):
    said, wanted = (states(networks["roberta-large"], sentence, 17) for sentence in ("he runs far", "he walks"))
    cosines = torch.cosine_similarity(said[:, None], wanted[None], dim=2)
    # Of two references, both have "he", one has "walks", and none has "runs" or "far".
    precision, recall = cosines[2:4].max(dim=1).values.mean().item(), cosines[:, 2].max().item()
    raw = (2 * precision * recall / (precision + recall) + 1) / 2
    score = BertScore(models)(["he runs far", "he sits"], [["he walks"], ["he sits"]])
    assert score == pytest.approx(100 * (raw - BASELINE) / (1 - BASELINE), abs=0.1)


def test_bertscore_takes_the_best_reference_and_gives_an_empty_sentence_nothing(models):
    scorer = BertScore(models)
    assert scorer(["he walks"], [["runs far", "he walks"]]) == pytest.approx(100, abs=0.2)
    assert scorer([""], [["runs far", "he walks"]]) == pytest.approx(-100 * BASELINE / (1 - BASELINE))


def test_bertscore_holds_when_every_take_has_the_same_reference(models):
    assert BertScore(models)(["he walks"] * 2, [["he walks"]] * 2) == pytest.approx(100, abs=0.2)


def test_a_sentence_is_embedded_once(models):
    scorer, totals = Similarity(models), []
    for predictions in (["he walks", "he walks"], ["he walks", "he sits"], ["he sits", "far"]):
        totals.append(0)
        scorer(predictions, [["far"], ["far"]], lambda _, done, total: totals.__setitem__(-1, total))
    assert totals == [4 + 3, 4, 0]


def test_runners_up_get_scores_of_their_own(models):
    references = [References("a", ["he walks far far"]), References("b", ["he runs far far"])]
    predictions = [["he walks far far", "sits"], ["he runs far far"]]
    (text,) = score_sentences(predictions, references, Meaning.load(models)).values()
    assert text.scores["similarity"] == pytest.approx(100)
    assert text.scores["similarity_n_best"] < 99.9
    # Second best: 4 of 5 words, every longer n-gram, and 5 words for 8.
    assert text.bleu_4_by_rank == pytest.approx([100, 100 * math.exp(1 - 8 / 5) * 0.8**0.25])
    assert text.protocols.keys() == text.scores.keys()


def test_a_folder_without_the_model_says_how_to_fill_it(tmp_path):
    with pytest.raises(ModelError, match="hf download sentence-transformers/paraphrase-mpnet-base-v2"):
        Meaning.load(tmp_path)


def test_without_the_extra_the_message_gives_both_ways_on(monkeypatch):
    monkeypatch.setattr("kinescribe.extras.find_spec", lambda module: None)
    with pytest.raises(KinescribeError, match=r"--no-neural.*\[evaluate\]"):
        Meaning.load()

"""Our text scores against the reference scorers, on five published models' captions of HumanML3D's test set.

Needs the `evaluate` and `bench-scorers` extras, and Java for the COCO scorer's tokeniser.

The captions are those collected in the Motius repository. The scores aren't the models' published ones, whose protocols
may differ.
"""

import argparse
import json
import lzma
import random
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import fmean

from kinescribe.models.pins import SENTENCE_MEANING, TOKEN_MEANING
from kinescribe.scoring.meaning import BertScore, Similarity
from kinescribe.scoring.text import text_scores

TOLERANCE = 0.1

Systems = dict[str, list[str]]
References = list[list[str]]
Row = tuple[str, str, dict[str, tuple[float, float]]]
"""A score, its reference scorer, and each system's (ours, theirs)."""


def counted(systems: Systems, references: References) -> Iterator[Row]:
    import sacrebleu
    from pycocoevalcap.bleu.bleu import Bleu
    from pycocoevalcap.cider.cider import Cider
    from pycocoevalcap.rouge.rouge import Rouge
    from pycocoevalcap.tokenizer.ptbtokenizer import PTBTokenizer

    def tokenised(takes: References) -> dict[int, list[str]]:
        return PTBTokenizer().tokenize({at: [{"caption": one} for one in take] for at, take in enumerate(takes)})

    wanted = tokenised(references)
    streams = [
        [take[at] if at < len(take) else None for take in wanted.values()] for at in range(max(map(len, references)))
    ]
    ours, coco, sacre = {}, {}, {}
    for name, predictions in systems.items():
        said = tokenised([[one] for one in predictions])
        ours[name] = text_scores(predictions, references)
        scores = Bleu().compute_score(wanted, said, verbose=0)[0]
        scores += [scorer.compute_score(wanted, said)[0] for scorer in (Rouge(), Cider())]
        coco[name] = {score: 100 * value for score, value in zip(ours[name], scores, strict=True)}
        sacre[name] = sacrebleu.corpus_bleu(list(chain(*said.values())), streams, tokenize="none").score
    for score in next(iter(ours.values())):
        yield score, "pycocoevalcap", {name: (ours[name][score], coco[name][score]) for name in systems}
    yield "bleu_4", "sacrebleu", {name: (ours[name]["bleu_4"], sacre[name]) for name in systems}


def bertscore(systems: Systems, references: References) -> Row:
    import bert_score
    from transformers import AutoTokenizer

    ours = BertScore()
    baseline = Path(bert_score.__file__).parent / "rescale_baseline" / "en" / "roberta-large.tsv"
    theirs = bert_score.BERTScorer(
        TOKEN_MEANING.name, 17, nthreads=0, idf=True, lang="en", rescale_with_baseline=True, baseline_path=baseline
    )
    # bert-score asks for the leading space and for an empty sentence in ways that transformers 5 has dropped.
    tokenizer = theirs._tokenizer = AutoTokenizer.from_pretrained(TOKEN_MEANING.name, add_prefix_space=True)
    tokenizer.build_inputs_with_special_tokens = lambda ids: [tokenizer.bos_token_id, *ids, tokenizer.eos_token_id]
    theirs.compute_idf(list(chain(*references)))
    scores = theirs.score(list(chain(*systems.values())), references * len(systems))[2].view(len(systems), -1)
    means = dict(zip(systems, scores.mean(dim=1).tolist(), strict=True))
    return (
        "bertscore",
        "bert-score",
        {name: (ours(said, references), 100 * means[name]) for name, said in systems.items()},
    )


def similarity(systems: Systems, references: References) -> Row:
    from sentence_transformers import SentenceTransformer, util

    ours, sentences = Similarity(), list(set(chain(*systems.values(), *references)))
    vectors = dict(
        zip(sentences, SentenceTransformer(SENTENCE_MEANING.name, device="cpu").encode(sentences), strict=True)
    )

    def theirs(predictions: list[str]) -> float:
        pairs = zip(predictions, references, strict=True)
        return 100 * fmean(
            max(util.cos_sim(vectors[said], vectors[one]).item() for one in take) for said, take in pairs
        )

    return (
        "similarity",
        "sentence-transformers",
        {name: (ours(said, references), theirs(said)) for name, said in systems.items()},
    )


def rows(takes: list[dict], subset: int) -> Iterator[Row]:
    def split(chosen: list[dict]) -> tuple[Systems, References]:
        systems = {name: [take["model_outputs"][name] for take in chosen] for name in chosen[0]["model_outputs"]}
        return systems, [take["sentences"] for take in chosen]

    yield from counted(*split(takes))
    if subset:
        some = split(random.Random(0).sample(takes, subset))
        yield similarity(*some)
        yield bertscore(*some)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the motion sets' folder")
    parser.add_argument("--subset", type=int, default=200, help="takes drawn for the neural scores; 0 for none")
    options = parser.parse_args()
    with lzma.open(options.data / "text" / "humanml3d_test.jsonl.xz", "rt", encoding="utf-8") as file:
        takes = list({take["id"]: take for take in map(json.loads, file)}.values())  # two rows are repeated
    names, worst = list(takes[0]["model_outputs"]), 0.0
    print(f"| Score | {' | '.join(names)} | Reference scorer | Largest difference |\n{'|---' * (len(names) + 3)}|")
    for score, scorer, pairs in rows(takes, options.subset):
        difference = max(abs(ours - theirs) for ours, theirs in pairs.values())
        values = " | ".join(f"{ours:.2f}" for ours, _ in pairs.values())
        print(f"| {score} | {values} | {scorer} | {difference:.4f} |", flush=True)
        worst = max(worst, difference)
    if not worst <= TOLERANCE:
        sys.exit(f"a score differs from its reference by more than {TOLERANCE} point")


if __name__ == "__main__":
    main()

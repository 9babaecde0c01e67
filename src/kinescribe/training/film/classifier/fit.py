"""Fitting the classifier's linear maps."""

import io
from dataclasses import asdict

import numpy as np
import torch

from kinescribe.film.identity.classifier import FACINGS, HeadClassifier, facing_features, real_features
from kinescribe.film.media.boxes import Floats
from kinescribe.training.film.classifier.data import ClassifierData, Examples

_DIRECTIONS = 256
_FOLDS = 4


def fit_classifier(data: ClassifierData) -> bytes:
    classifier = _with_whitenings(data, set())
    features, same = track_pairs(data)
    classifier.same = fit_logistic(features, same, 2, 0.05)
    classifier.same_head = fit_logistic(features[:, :1], same, 2, 0.05)
    heads, others = np.concatenate(data.crops.looks), np.concatenate(data.not_heads.looks)
    is_head = np.arange(len(heads) + len(others)) < len(heads)
    classifier.real = fit_logistic(real_features(np.concatenate([heads, others])), is_head, 2, 0.2)
    facings = np.array([FACINGS.index(label) for label in data.facings.labels])
    classifier.facing = fit_logistic(facing_features(np.concatenate(data.facings.looks)), facings, len(FACINGS), 0.1)
    content = io.BytesIO()
    np.savez(
        content, allow_pickle=False, **{name: value.astype(np.float16) for name, value in asdict(classifier).items()}
    )
    return content.getvalue()


def track_pairs(data: ClassifierData) -> tuple[Floats, np.ndarray]:
    """Features of pairs of tracks from two shots of a clip, and whether each is one person. Cross-validated by clip."""
    looks = np.concatenate(data.tracks.looks)
    people, clips, shots = (np.array(column) for column in (data.tracks.labels, data.tracks.clips, data.tracks.shots))
    features, same = [], []
    for fold in range(_FOLDS):
        left_out = sorted(set(data.tracks.clips))[fold::_FOLDS]
        pairs = np.nonzero(np.isin(clips, left_out) & (clips[:, None] == clips) & (shots[:, None] < shots))
        features.append(_with_whitenings(data, set(left_out)).pair_features(looks, looks)[pairs])
        same.append(people[pairs[0]] == people[pairs[1]])
    return np.concatenate(features), np.concatenate(same)


def _with_whitenings(data: ClassifierData, left_out: set[str]) -> HeadClassifier:
    unfitted = np.zeros(0)
    head = _whitening("head", [data.crops, data.faces], left_out)
    return HeadClassifier(head, _whitening("shoulders", [data.crops], left_out), unfitted, unfitted, unfitted, unfitted)


def _whitening(field: str, sets: list[Examples], left_out: set[str]) -> Floats:
    """Linear discriminant analysis: the directions in which people differ most, against how one person varies."""
    within, between, middles = [], [], []
    for examples in sets:
        kept = ~np.isin(examples.clips, list(left_out))
        values = np.concatenate(examples.looks)[field][kept]
        _, people = np.unique(np.array(examples.labels)[kept], return_inverse=True)
        means = np.array([values[people == person].mean(0) for person in range(people.max() + 1)])
        within.append(values - means[people])
        between.append(means - means.mean(0))
        middles.append(means.mean(0))
    scatter = np.cov(np.concatenate(within).T)
    spreads, axes = np.linalg.eigh(scatter + 0.5 * scatter.diagonal().mean() * np.eye(len(scatter)))
    whitening = axes / np.sqrt(spreads)
    whitening = whitening @ np.linalg.svd(np.concatenate(between) @ whitening, full_matrices=False)[2][:_DIRECTIONS].T
    return np.vstack([whitening, -middles[0] @ whitening]).astype(np.float32)


def fit_logistic(features: Floats, labels: np.ndarray, classes: int, decay: float) -> Floats:
    """Weights with the bias as their last row. Two classes give one column, of log odds."""
    inputs, targets = torch.tensor(features).float(), torch.tensor(labels).long()
    weights = torch.zeros(inputs.shape[1] + 1, classes, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = torch.nn.functional.cross_entropy(inputs @ weights[:-1] + weights[-1], targets, reduction="sum")
        value = value + decay / 2 * weights[:-1].square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    fitted = weights.detach().numpy()
    return fitted if classes > 2 else fitted[:, 1:] - fitted[:, :1]

"""A linear head, fitted by ridge regression to dense or sparse features."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

# These suit feature vectors of norm about 1. Strongest first: each solution warm-starts the next.
PENALTIES = (10.0, 3.0, 1.0, 0.3, 0.1, 0.03)
FOLDS = 5
# Cross-validation stops after the fold that brings the validated rows to this many.
ENOUGH_VALIDATED = 500


def fit(features: Any, targets: np.ndarray) -> tuple[np.ndarray, float]:
    """Return weights and bias, under the penalty that does best in cross-validation."""
    folds = np.arange(len(targets)) % FOLDS
    errors = np.zeros(len(PENALTIES))
    for fold in range(FOLDS):
        seen, unseen = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        part, rest, weights = features[seen], features[unseen], None
        for at, penalty in enumerate(PENALTIES):
            weights, bias = ridge(part, targets[seen], penalty, weights)
            errors[at] += np.sum((rest @ weights + bias - targets[unseen]) ** 2)
        if np.sum(folds <= fold) >= ENOUGH_VALIDATED:
            break
    return ridge(features, targets, PENALTIES[int(errors.argmin())])


def ridge(
    features: Any, targets: np.ndarray, penalty: float, start: np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """Solve by conjugate gradients. Centring on the fly keeps the features sparse, and the bias unpenalized."""
    rows, width = features.shape
    means = features.T @ np.full(rows, 1 / rows, np.float32)

    def normal(weights: np.ndarray) -> np.ndarray:
        outputs = features @ weights
        return np.asarray(features.T @ (outputs - outputs.mean()) + penalty * weights)

    right = features.T @ (targets - targets.mean()).astype(np.float32)
    operator = LinearOperator((width, width), normal, dtype=np.float32)
    weights, _ = cg(operator, right, x0=start, rtol=1e-3, maxiter=500)
    return weights, float(targets.mean() - means @ weights)

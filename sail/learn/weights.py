"""The weights of a leaf's log-likelihoods, by penalised maximum likelihood of the classes.

A *design* is classes x (1 + features) x rows: ones for the bias, then the log-likelihoods. The
log-odds of class c are ``weights[c] @ design[c]``.
"""

from typing import NamedTuple

import numpy as np

from sail.arrays import Floats
from sail.learn.forest import softmax
from sail.learn.rows import Rows

ALPHA = 10.0
_AGREEMENT = 0.8  # the prior correlation between one feature's weights for two classes
_BIAS_PENALTY = 0.01
_MAX_STEPS = 50
_BLOCK_ROWS = 2048


def with_bias(*designs: Floats) -> Floats:
    n_classes, _, n_rows = designs[0].shape
    return np.concatenate([np.ones((n_classes, 1, n_rows), np.float32), *designs], axis=1)


def penalty(n_classes: int, width: int, alpha: float) -> Floats:
    """The precision of the Gaussian prior on the weights, flattened."""
    correlation = _AGREEMENT + (1 - _AGREEMENT) * np.eye(n_classes)
    is_bias = np.diag(np.arange(width) == 0)
    on_features = np.kron(alpha * np.linalg.inv(correlation), np.eye(width) - is_bias)
    return on_features + np.kron(_BIAS_PENALTY * np.eye(n_classes), is_bias)


class Fit(NamedTuple):
    weights: Floats  # classes x (1 + features)
    probabilities: Floats  # classes x rows
    losses: Floats  # of each row, in nats

    @classmethod
    def at(cls, weights: Floats, design: Floats, rows: Rows) -> "Fit":
        log_odds = (weights.astype(np.float32)[:, None] @ design)[:, 0].astype(float)
        probabilities = softmax(log_odds.T).T
        right = probabilities[rows.y, np.arange(len(rows.y))]
        return cls(weights, probabilities, -np.log(np.maximum(right, 1e-300)))

    def residuals(self, rows: Rows) -> Floats:
        return (rows.y == np.arange(rows.n_classes)[:, None]) - self.probabilities

    def slope(self, design: Floats, rows: Rows) -> Floats:
        """The gradient of the log-likelihood, flattened."""
        pull = (self.residuals(rows) * rows.importance).astype(np.float32)
        return (design @ pull[:, :, None]).ravel().astype(float)

    def information(self, design: Floats, rows: Rows) -> Floats:
        """Minus the Hessian of the log-likelihood, flattened."""
        n_classes, width, n_rows = design.shape
        total = np.zeros((n_classes, width, n_classes, width))
        share = self.probabilities.astype(np.float32)
        root = np.sqrt(rows.importance).astype(np.float32)
        for start in range(0, n_rows, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            p = share[:, None, block]
            scaled = (design[:, :, block] * (p * root[block])).reshape(n_classes * width, -1)
            between = -(scaled @ scaled.T).reshape(total.shape)
            within = design[:, :, block] * (np.sqrt(p * (1 - p)) * root[block])
            for label, part in enumerate(within):
                between[label, :, label] = part @ part.T
            total += between
        return total.reshape(n_classes * width, -1)


def fit_weights(
    design: Floats, rows: Rows, alpha: float, start: Floats | None = None, within: float = 1e-3
) -> Fit:
    """Newton's method, until a step promises less than ``within`` nats."""
    prior, importance = penalty(*design.shape[:2], alpha), rows.importance

    def objective(fit: Fit) -> float:
        return float(
            importance @ fit.losses + fit.weights.ravel() @ prior @ fit.weights.ravel() / 2
        )

    fit = Fit.at(np.zeros(design.shape[:2]) if start is None else start, design, rows)
    for _ in range(_MAX_STEPS):
        slope = fit.slope(design, rows) - prior @ fit.weights.ravel()
        move = np.linalg.solve(fit.information(design, rows) + prior, slope)
        steps = (fit.weights + move.reshape(fit.weights.shape) / 2**half for half in range(12))
        trials, current = (Fit.at(weights, design, rows) for weights in steps), objective(fit)
        better = next((trial for trial in trials if objective(trial) < current), None)
        if better is None:
            break
        fit = better
        if slope @ move / 2 < within:
            break
    return fit


def held_out_losses(fit: Fit, design: Floats, rows: Rows, alpha: float) -> Floats:
    """Each row's loss had the weights been fitted without it, to first order."""
    curvature = fit.information(design, rows) + penalty(*design.shape[:2], alpha)
    slopes = (design * fit.residuals(rows).astype(np.float32)[:, None]).reshape(len(curvature), -1)
    leverage = np.einsum("wr,wr->r", np.linalg.inv(curvature).astype(np.float32) @ slopes, slopes)
    return fit.losses + leverage * rows.class_weight[rows.y] * np.minimum(rows.weight, 1)

"""The weights of a leaf's log-likelihoods, by penalised maximum likelihood of the classes.

A *design* is classes x (1 + features) x rows: ones for the bias, then the log-likelihoods. The
log-odds of class c are ``weights[c] @ design[c]``. No weight is negative, so a feature never counts
against its own evidence.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import nnls

from sail._core.arrays import Bools, Floats
from sail.nbtree.forest import softmax
from sail.nbtree.labels import Labels

ALPHA = 10.0
_AGREEMENT = 0.8  # the prior correlation between one feature's weights for two classes
_BIAS_PENALTY = 0.01
_LOWEST_BIAS = -100.0
_MAX_STEPS = 50
_BLOCK_ROWS = 2048
_ROUNDING = 1e-4  # keeps a float32 Hessian positive definite, even with copied features


def with_bias(*designs: Floats) -> Floats:
    n_classes, _, n_rows = designs[0].shape
    return np.concatenate([np.ones((n_classes, 1, n_rows), np.float32), *designs], axis=1)


def penalty(design: Floats, alpha: Floats | float) -> Floats:
    """Return the precision of the Gaussian prior on the weights, flattened."""
    n_classes, width, _ = design.shape
    correlation = _AGREEMENT + (1 - _AGREEMENT) * np.eye(n_classes)
    is_bias = np.diag(np.arange(width) == 0)
    on_features = np.kron(np.linalg.inv(correlation), alpha * (np.eye(width) - is_bias))
    return on_features + np.kron(_BIAS_PENALTY * np.eye(n_classes), is_bias)


class WeightFit(NamedTuple):
    weights: Floats  # classes x (1 + features)
    probabilities: Floats  # classes x rows
    losses: Floats  # of each row, in nats

    @classmethod
    def at(cls, weights: Floats, design: Floats, rows: Labels) -> "WeightFit":
        log_odds = (weights.astype(np.float32)[:, None] @ design)[:, 0].astype(float)
        probabilities = softmax(log_odds.T).T
        right = probabilities[rows.y, np.arange(len(rows.y))]
        return cls(weights, probabilities, -np.log(np.maximum(right, 1e-300)))

    @property
    def free(self) -> Bools:
        """Which weights are not held at zero."""
        return (self.weights > 0) | (np.arange(self.weights.shape[1]) == 0)

    def residuals(self, rows: Labels) -> Floats:
        return (rows.y == np.arange(rows.n_classes)[:, None]) - self.probabilities

    def gradient(self, design: Floats, rows: Labels) -> Floats:
        """Return the gradient of the log-likelihood, flattened."""
        weighted = (self.residuals(rows) * rows.importance).astype(np.float32)
        return (design @ weighted[:, :, None]).ravel().astype(float)

    def information(self, design: Floats, rows: Labels) -> Floats:
        """Return minus the Hessian of the log-likelihood, flattened."""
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
        flat = total.reshape(n_classes * width, -1)
        return flat + np.diag(flat.diagonal() * _ROUNDING)


def newton_step(gradient: Floats, hessian: Floats, slack: Floats) -> tuple[Floats, float]:
    """Return the Newton step that lowers no weight by more than its slack, and its gain."""
    root = np.linalg.cholesky(hessian)
    target = solve_triangular(root, gradient + hessian @ slack, lower=True, check_finite=False)
    move = nnls(root.T, target, maxiter=30 * len(slack))[0] - slack
    return move, float(move @ (gradient - hessian @ move / 2))


def fit_weights(
    design: Floats, rows: Labels, alpha: float, start: Floats | None = None, within: float = 1e-3
) -> WeightFit:
    """Run Newton's method until a step promises less than ``within`` nats."""
    prior, importance = penalty(design, alpha), rows.importance

    def objective(fit: WeightFit) -> float:
        return float(
            importance @ fit.losses + fit.weights.ravel() @ prior @ fit.weights.ravel() / 2
        )

    fit = WeightFit.at(np.zeros(design.shape[:2]) if start is None else start, design, rows)
    floor = np.where(np.arange(design.shape[1]) == 0, _LOWEST_BIAS, 0)
    for _ in range(_MAX_STEPS):
        gradient = fit.gradient(design, rows) - prior @ fit.weights.ravel()
        slack = (fit.weights - floor).ravel()
        move, gain = newton_step(gradient, fit.information(design, rows) + prior, slack)
        steps = (fit.weights + move.reshape(fit.weights.shape) / 2**half for half in range(12))
        trials, current = (WeightFit.at(weights, design, rows) for weights in steps), objective(fit)
        better = next((trial for trial in trials if objective(trial) < current), None)
        if better is None:
            break
        fit = better
        if gain < within:
            break
    return fit


def held_out_losses(fit: WeightFit, design: Floats, rows: Labels, alpha: float) -> Floats:
    """Estimate each row's loss under weights fitted without it, to first order."""
    hessian = fit.information(design, rows) + penalty(design, alpha)
    slopes = (design * fit.residuals(rows).astype(np.float32)[:, None])[fit.free]
    hessian = hessian[np.ix_(fit.free.ravel(), fit.free.ravel())]
    leverage = np.einsum("wr,wr->r", np.linalg.inv(hessian).astype(np.float32) @ slopes, slopes)
    return fit.losses + leverage * rows.class_weight[rows.y] * np.minimum(rows.weight, 1)

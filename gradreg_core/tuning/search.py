"""Minimizing a held-out error: coarse steps of one factor, then down its slope."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from .. import _checks
from .._types import Array, Rows
from ..datasets.rows import take
from ..training.minimization import Budget
from .problem import ROUND, Found, Problem, outcome
from .result import History
from .rprop import Rprop

# A dip in the held-out error is about two decades wide, so this cannot jump one.
_FACTOR = 4.0
# Fractions of a trial's scatter: the least gain that counts, and a clear rise.
_SLIGHT, _CLEAR = 0.005, 0.03
# A fall may follow a slight rise, so a walk ends after this many fruitless trials.
_PATIENCE = 2
# The longest update of ln nu. A longer one can collapse a network.
_LONGEST = 1.5
# Enough parts of the held-out rows to estimate their scatter within about a quarter.
_PARTS = 8


class Exam(NamedTuple):
    """How a fit is judged: by ``error(*rows)``, whose `slope` is in each ``ln nu``."""

    error: Callable[..., Any]
    rows: Rows
    slope: Callable[[], Array]


class Plan(NamedTuple):
    """How to judge a fit, and how hard to search."""

    examine: Callable[[Problem, Array, Array], Exam]
    updates: int
    tolerance: float = 1e-3
    #: The coarse steps need only rank coefficients that differ fourfold.
    coarse: Budget = Budget(100, 0.1)
    fine: Budget = ROUND
    #: From the best coarse error, the share of the updates' full length to go.
    reach: Callable[[float], float] = lambda _: 1


def search(folds: Sequence[Problem], nu: Array, plan: Plan) -> Found:
    """Find the coefficients with the lowest mean held-out error (E&N eq. 3)."""
    _checks.positive("tolerance", plan.tolerance)
    starts = [fold.start for fold in folds]
    longer = plan.coarse._replace(steps=2 * plan.coarse.steps)
    first = _Trial(folds, plan, nu, starts, longer)
    # A gain one way may be a chance dip among overfits, so look both ways.
    trials = [first, *_walk(first, 1 / _FACTOR), *_walk(first, _FACTOR)]
    # A rough fit can owe its low error to stopping early, so train the winner fully.
    while (close := _best(trials)).budget.steps < plan.fine.steps:
        trials[trials.index(close)] = close.then(close.nu, plan.fine)
    limit = ceil(reach := plan.updates * plan.reach(close.error))
    updates = list(islice(_descend(close, _LONGEST * reach / (limit or 1)), limit))
    best, settled = _best(trials + updates), len(updates) < limit
    history = History.of([(t.nu, t.train_error, t.error) for t in trials + updates])
    message = outcome(settled, len(updates))
    return Found(best.nu, best.weights, history, settled, message)


class _Trial:
    """Each fold trained on from its `weights` under `nu`, and examined."""

    def __init__(
        self,
        folds: Sequence[Problem],
        plan: Plan,
        nu: Array,
        weights: list[Array],
        budget: Budget,
    ) -> None:
        self.folds, self.plan, self.nu, self.budget = folds, plan, nu, budget
        pairs = zip(folds, weights, strict=True)
        fits = [(fold, fold.fit(nu, w, budget).weights) for fold, w in pairs]
        self.weights = [w for _, w in fits]
        self.exams = [plan.examine(fold, nu, w) for fold, w in fits]
        self.train_error = float(np.mean([f.error(w, *f.train) for f, w in fits]))
        errors = [exam.error(*exam.rows) for exam in self.exams]
        self.error = float(_checks.finite("the held-out error", errors).mean())

    def then(self, nu: Array, budget: Budget) -> "_Trial":
        return _Trial(self.folds, self.plan, nu, self.weights, budget)

    @cached_property
    def scatter(self) -> float:
        """The s.d. of one held-out row's error: the yardstick for comparing trials.

        It has the units of the error and, unlike the error, ignores a constant.
        """
        variances = []
        for error, rows, _ in self.exams:
            n = min(len(rows[0]), _PARTS)
            means = [float(error(*take(rows, slice(k, None, n)))) for k in range(n)]
            variances.append(np.var(means) * len(rows[0]) / max(n - 1, 1))
        return float(np.sqrt(np.mean(variances)))


def _best(trials: list[_Trial]) -> _Trial:
    return min(trials, key=lambda trial: trial.error)


def _walk(trial: _Trial, factor: float) -> Iterator[_Trial]:
    """Multiply the coefficients by `factor` again and again, while that gains."""
    lowest, idle, budget = trial, 0, trial.plan.coarse
    # Light decay is slow to train under, so the way down gets more steps.
    budget = budget._replace(steps=budget.steps * (2 if factor < 1 else 1))
    while idle < _PATIENCE:
        if ((nu := trial.folds[0].bounded(trial.nu * factor)) == trial.nu).all():
            return
        last, trial = trial, trial.then(nu, budget)
        yield trial
        rise, slight = trial.error - lowest.error, _SLIGHT * lowest.scatter
        # While it leaves an overfit as it was, more decay has not begun to act.
        overfit = trial.error - trial.train_error
        waiting = trial.train_error - last.train_error < slight < overfit
        if rise < -slight:
            idle = 0
        elif factor < 1 or not waiting:
            idle += 1 + (rise > _CLEAR * lowest.scatter)
        lowest = _best([lowest, trial])


def _descend(trial: _Trial, longest: float) -> Iterator[_Trial]:
    """Yield a trial for each update of the coefficients, until they have settled."""
    plan, rprop = trial.plan, Rprop(longest)
    while True:
        slopes = np.array([exam.slope() for exam in trial.exams])
        slope, size = slopes.mean(axis=0), np.sqrt(np.mean(slopes**2, axis=0))
        # The sign of the slope if the folds agree, and less if they do not.
        move = rprop.toward(-slope / np.where(size > 0, size, 1))
        negligible = plan.tolerance * trial.scatter
        while True:
            nu = trial.folds[0].bounded(trial.nu * np.exp(move))
            if (abs(slope * np.log(nu / trial.nu)) <= negligible).all():
                return
            yield (attempt := trial.then(nu, plan.fine))
            if attempt.error <= trial.error + negligible:
                break
            # Take the step back: a network that decay collapses does not recover.
            move, rprop.lengths = move / 2, rprop.lengths / 2
        trial = attempt

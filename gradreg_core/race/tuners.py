"""The tuners of Part II as entrants. Cut short, each keeps its best setting so far."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._types import Array, Rows
from ..training.minimization import Budget
from ..training.result import Fit
from ..tuning.adreg import search_adreg
from ..tuning.evidence import search_evidence
from ..tuning.hypergradient import examine
from ..tuning.leave_one_out import HEAVY_START, left_out_exam
from ..tuning.problem import LIGHT, Found, Problem
from ..tuning.search import Exam, Plan, search
from .draw import Draw
from .entrants import TUNING

# A tuner's own limit on its length gives way to the budget.
_UNLIMITED = 10**6


def adreg(draw: Draw) -> Array:
    """Tune as `gradreg_core.adreg` does."""
    problem = _Interruptible(draw, draw.train, draw.validation)
    return problem.tune(partial(search_adreg, problem, _UNLIMITED), problem.validated)


def hypergradient(draw: Draw) -> Array:
    """Tune as `gradreg_core.hypergradient` does."""
    problem = _Interruptible(draw, draw.train, draw.validation)
    plan = Plan(partial(examine, products=100), _UNLIMITED)
    start = problem.shared(LIGHT)
    return problem.tune(partial(search, [problem], start, plan), problem.validated)


def evidence(draw: Draw) -> Array:
    """Tune as `gradreg_core.evidence` does, with a group for the hidden biases."""
    draw.groups = draw.groups | draw.hidden_biases
    problem = _Interruptible(draw, draw.available, draw.available)
    return problem.tune(partial(search_evidence, problem, [], _UNLIMITED), lambda: -1)


def leave_one_out(draw: Draw) -> Array:
    """Tune as `gradreg_core.leave_one_out` does."""
    problem = _Interruptible(draw, draw.available, draw.available)
    judge, errors = left_out_exam(problem, draw.error), []

    def examine(problem: Problem, nu: Array, w: Array) -> Exam:
        loss, arguments, _ = exam = judge(problem, nu, w)
        errors.append(loss(*arguments))
        return exam

    start = problem.shared(HEAVY_START)
    tuner = partial(search, [problem], start, Plan(examine, _UNLIMITED))
    return problem.tune(tuner, lambda: int(np.argmin(errors or [0])))


class _Interruptible(Problem):
    """Keeps every fit, so that a search which the meter ends still has an answer."""

    def __init__(self, draw: Draw, train: Rows, held_out: Rows) -> None:
        super().__init__(draw.error, draw.w, draw.groups, train, held_out)
        self.in_fit_units()
        self.draw = draw
        self.fits: list[tuple[Array, Array]] = []
        self.trying = self.shared(LIGHT)

    def fit(self, nu: Array, w: Array, budget: Budget, rows: Rows = ()) -> Fit:
        self.trying = nu
        fit = super().fit(nu, w, budget, rows)
        self.fits.append((nu, fit.weights))
        return fit

    def validated(self) -> int:
        """Return the number of the fit with the lowest validation error."""
        return int(np.argmin([self.error(w, *self.held_out) for _, w in self.fits]))

    def tune(self, tuner: Callable[[], Found], best: Callable[[], int]) -> Array:
        """Run `tuner`, or else take the `best` fit so far, and fit all examples."""
        draw, found = self.draw, None
        with draw.meter.at_most(TUNING * draw.meter.left):
            found = tuner()
        if found:
            nu, w = found.nu, found.weights[0]
        else:
            nu, w = self.fits[best()] if self.fits else (self.trying, self.start)
        draw.setting = nu
        return draw.fit(draw.available, w, nu)

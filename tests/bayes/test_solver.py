import numpy as np
import pytest
from sklearn.svm import LinearSVC

from rotext.bayes.solver import solve


@pytest.mark.parametrize("cost", [0.3, 4])
def test_agrees_with_liblinear_on_the_examples_held_out(cost):
    chance = np.random.default_rng(0)
    vectors = (chance.normal(size=(120, 30)) / 6).astype("f4")
    sides = np.sign(vectors[:, :3] + chance.normal(size=(120, 3)) / 8).astype("f4")
    costs = np.full_like(sides, cost)
    costs[90:] = 0
    _, margins = solve(lambda columns: vectors @ (vectors.T @ columns), sides, costs, 1e-3)
    for ours, side in zip(margins.T, sides.T, strict=True):
        peer = LinearSVC(C=cost, fit_intercept=False, tol=1e-8).fit(vectors[:90], side[:90])
        assert ours == pytest.approx(peer.decision_function(vectors), abs=0.01)

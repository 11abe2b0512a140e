"""The statistics, against SciPy's."""
import subprocess

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from scratch import BUILD

pytestmark = pytest.mark.slow


def ask(function, questions):
    lines = "".join(f"{function} {' '.join(map(repr, map(float, each)))}\n" for each in questions)
    done = subprocess.run([BUILD / "tests/drivers/statistics"], input=lines, text=True,
                          capture_output=True, check=True)
    return np.array([line.split() for line in done.stdout.splitlines()], dtype=float).squeeze()


def estimate(function, base, head, risk=0.001):
    return ask(function, [(risk, len(base), *base, *head)])


def test_distributions():
    tails = [0.25, 0.025, 2e-3, 2e-5, 1e-8]
    assert ask("normal", zip(tails)) == approx(stats.norm.isf(tails), rel=1e-7)
    cases = [(tail, degrees) for tail in tails for degrees in (1, 2, 3.7, 9, 100, 5000)]
    assert ask("student", cases) == approx([stats.t.isf(*case) for case in cases], rel=1e-6)
    cases = [(k, n, p) for n in (1, 10, 640) for k in (0, 1, n // 3, n) for p in (0.01, 0.5)]
    assert ask("binomial", cases) == approx([stats.binom.sf(k - 1, n, p) for k, n, p in cases])


def test_quantiles():
    values = np.random.default_rng(1).lognormal(size=57)
    shares = [0, 0.5, 0.9, 0.99, 1]
    assert ask("quantile", [(q, *values) for q in shares]) == approx(np.quantile(values, shares))


def students_bounds(base, head, risk):
    """Of the ratio of the means, by the delta method."""
    error = stats.sem(head / head.mean() - base / base.mean())
    margin = stats.t.isf(risk, len(base) - 1) * error
    return head.mean() / base.mean() * np.exp([-margin, margin])


def test_paired_intervals_end_where_the_sign_test_rejects():
    rng = np.random.default_rng(2)
    for count in (16, 20, 28, 57, 640):
        base, head = rng.lognormal(0, 0.02, (2, count))
        base[0], head[1] = 50 * count, 50 * count  # These leave Student's interval useless.
        ratios = head / base
        centre, low, high = estimate("paired", base, head)
        assert np.log(centre) == approx(np.median(np.log(ratios)))

        def p(beyond):
            return stats.binom.sf(beyond.sum() - 1, count, 0.5)
        assert p(ratios > low - 1e-10) <= 0.001 / 2 < p(ratios > low + 1e-10)
        assert p(ratios < high + 1e-10) <= 0.001 / 2 < p(ratios < high - 1e-10)


def test_few_rounds_get_students_interval():
    base, head = np.random.default_rng(3).lognormal(0, 0.05, (2, 5))
    assert estimate("paired", base, head)[1:] == approx(students_bounds(base, head, 0.001))


def test_the_mean_has_students_interval():
    base, head = np.random.default_rng(6).lognormal(0, 0.3, (2, 40))
    centre, *bounds = estimate("mean", base, head)
    assert centre == approx(head.mean() / base.mean())
    assert bounds == approx(students_bounds(base, head, 0.001 / 2))


def test_unpaired_intervals_end_where_mann_whitney_rejects():
    rng = np.random.default_rng(4)
    for n, m in ((4, 4), (5, 12), (10, 10), (20, 20), (30, 45)):
        base, head = rng.lognormal(0, 0.1, n), rng.lognormal(0.1, 0.1, m)
        _, low, high = estimate("unpaired", base, head, 0.025)
        method = "exact" if n * m <= 400 else "asymptotic"
        p = [stats.mannwhitneyu(base * shift, head, method=method).pvalue
             for shift in (low * 0.9999999, low * 1.0000001, high * 0.9999999, high * 1.0000001)]
        assert [each <= 0.05 for each in p] == [True, False, False, True]


def test_three_samples_a_side_get_welchs_interval():
    base, head = np.random.default_rng(5).lognormal(0, 0.1, (2, 3))
    for bound in estimate("unpaired", base, head, 0.025)[1:]:
        test = stats.ttest_ind(np.log(base * bound), np.log(head), equal_var=False)
        assert test.pvalue == approx(0.05, rel=1e-5)

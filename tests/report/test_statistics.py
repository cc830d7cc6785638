import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from hboa.analysis.bootstrap import Estimate, estimate, resampled_means
from hboa.analysis.fits import power_law
from hboa.analysis.verdicts import Criterion, Exponent, Within, overall
from hboa.analysis.words import duration, number, span, spread, with_interval


@pytest.mark.parametrize("units", [3, 5, 10])
def test_resampled_means_have_the_standard_error_of_the_mean(units):
    values = np.random.default_rng(units).normal(size=units)
    sample = resampled_means(values, "a cell")
    assert sample[0] == values.mean()
    assert sample[1:].std() == pytest.approx(stats.sem(values), rel=0.06)


def test_two_units_give_a_mean_but_no_interval():
    found = estimate(resampled_means([1, 3], "a cell"))
    assert found.value == 2 and math.isnan(found.low) and math.isnan(found.high)


def test_draws_follow_from_identity():
    first, again, other = (resampled_means(range(9), name) for name in ("a", "a", "b"))
    assert (first == again).all() and (first != other).any()


def test_every_resample_has_the_slope_that_scipy_gives():
    x = np.array([30, 60, 90, 210])
    noise = np.random.default_rng(1).lognormal(0, 0.2, (5, 4))
    y = resampled_means(3 * x**0.7 * noise, "cells")
    law, reference = power_law(x, y), stats.linregress(np.log(x), np.log(y[0]))
    assert (law.coefficient, law.r_squared) == pytest.approx(
        (math.exp(reference.intercept), reference.rvalue**2)
    )
    for index in (0, 1, 500, -1):
        assert law.sample[index] == pytest.approx(stats.linregress(np.log(x), np.log(y[index])).slope)


def test_an_exponents_interval_covers_the_truth_about_95_times_in_100():
    x, random = np.arange(60, 211, 30), np.random.default_rng(2)
    covered = 0
    for trial in range(200):
        columns = [resampled_means(n**0.5 * random.lognormal(0, 0.2, 10), trial, n) for n in x]
        _, low, high = power_law(x, np.column_stack(columns)).exponent
        covered += low < 0.5 < high
    assert 180 <= covered <= 198


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.floats(-4, 4), st.floats(1e-6, 1e6))
def test_exact_values_give_an_interval_of_no_width(exponent, coefficient):
    x = np.array([2.0, 5, 11, 40])
    found = power_law(x, coefficient * x**exponent).exponent
    assert found.low == found.value == found.high == pytest.approx(exponent, abs=1e-9)


def test_a_fit_leaves_out_missing_points_and_needs_three_for_an_interval():
    law = power_law([1, 2, 4, 8], [1, np.nan, 16, np.inf])
    assert (law.points, law.exponent.value, law.x_max) == (2, 2, 4) and math.isnan(law.exponent.low)
    assert math.isnan(power_law([], []).exponent.value)


@pytest.mark.parametrize(
    ("rule", "low", "high", "verdict"),
    [
        (Exponent(0.26, 0.65), 0.05, 0.17, "reproduced"),
        (Exponent(0.26, 0.65), 0.05, 0.15, "not reproduced"),
        (Exponent(0.26, 0.65), 0.76, 0.9, "not reproduced"),
        (Exponent(0.26, 0.65), 0.2, 0.71, "inconclusive"),
        (Exponent(-math.inf, 1.05), 0.2, 0.3, "reproduced"),
        (Exponent(2, 2), 2.05, 2.05, "reproduced"),
        (Within(high=0), -0.3, -0.1, "reproduced"),
        (Within(high=0), -0.3, 0, "inconclusive"),
        (Within(high=0), 0.1, 0.3, "not reproduced"),
        (Within(-0.1, 0.1), -0.05, 0.2, "inconclusive"),
        (Within(-0.1, 0.1), math.nan, math.nan, "inconclusive"),
    ],
)
def test_rules(rule, low, high, verdict):
    row = Criterion("S9", "", "", "", rule).row(Estimate((low + high) / 2, low, high), "trap5")
    assert (row["id"], row["verdict"]) == ("S9-trap5", verdict)


def test_a_claim_is_as_good_as_its_worst_part():
    assert overall(["reproduced"] * 2) == "reproduced"
    assert overall(["reproduced", "inconclusive"]) == "inconclusive"
    assert overall(["reproduced", "inconclusive", "not reproduced"]) == "not reproduced"


def test_words():
    numbers = (0.4567, 0.004567, 4.567, 45678.9, 12, math.nan, 3e-9)
    assert [number(value) for value in numbers] == [
        "0.46",
        "0.0046",
        "4.57",
        "45,679",
        "12",
        "n/a",
        "3.00e\u221209",
    ]
    assert (with_interval(1.5, 1, 2), with_interval(2, 2, 2)) == ("1.50 [1, 2]", "2")
    assert (span(range(30, 211, 15)), span([1, 2, 4])) == ("30 to 210 in steps of 15", "1, 2 and 4")
    assert spread(range(30, 211, 15)) == [30, 90, 150, 210]
    assert [duration(seconds) for seconds in (1e-5, 0.01, 5400)] == ["10 µs", "10 ms", "1.50 h"]

"""hboa.theory against stored 40-digit values, mpmath, and first principles."""

import csv
import itertools
import math
from collections import Counter
from pathlib import Path

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hboa import theory
from hboa.errors import InputError

REFERENCE = list(csv.DictReader(Path(__file__).with_name("reference.csv").read_text().splitlines()))
CASES = [(p, pair) for p in theory.BLOCKS for pair in theory.PAIRS if (p, pair) != ("onemax", "dependent")]


def computed(row):
    problem, variance, s = row["problem"], float(row["sigma2"] or 0), int(row["s"] or 0)
    case = (problem, row["pair"], variance, s)
    return {
        "Ncrit_at_D=1e-3": lambda: theory.bic_population_size(1e-3),
        "Ncrit_at_D=1e-8": lambda: theory.bic_population_size(1e-8),
        "p11": lambda: theory.pair_probabilities(*case)[1, 1],
        "D_bits": lambda: theory.entropy_difference(*case),
        "Ncrit": lambda: theory.critical_population_size(*case, metric=row["metric"]),
        "D_eq42": lambda: theory.entropy_difference(*case, approximate=True),
        "D_eq61": lambda: theory.entropy_difference(*case, approximate=True),
        "G_eq68_n=100": lambda: theory.generations_to_convergence(100, theory.tournament_intensity(s)),
        "block_variance": lambda: theory.block_variance(problem),
        "signal_d": lambda: theory.signal(problem),
        "tA_eq6_N=100": lambda: theory.absorption_time(theory.signal(problem), variance, 100),
    }[row["quantity"]]()


@pytest.mark.parametrize("row", REFERENCE, ids=lambda row: "-".join(list(row.values())[:-1]))
def test_reference_values(row):
    assert computed(row) == pytest.approx(float(row["value"]), rel=1e-9, abs=0)


def precise_pair(problem, pair, variance, s):
    """The definition, summed over every bit string, at mpmath's working precision."""
    by_ones = [mpmath.mpf(str(value)) for value in theory.BLOCKS[problem]]
    k = len(by_ones) - 1
    blocks, second = (1, 1) if pair == "dependent" else (2, k)
    strings = list(itertools.product((0, 1), repeat=k * blocks))
    fitness = [sum(by_ones[sum(x[b * k : b * k + k])] for b in range(blocks)) for x in strings]
    prior, sigma = Counter(fitness), mpmath.sqrt(variance)

    def wins(f):
        def below(z):
            return sum(count * mpmath.ncdf(z + (f - g) / sigma) for g, count in prior.items()) / len(strings)

        nodes = [mpmath.mpf(i) / 7 for i in range(-77, 78)]
        return sum(mpmath.npdf(z) * below(z) ** (s - 1) for z in nodes) / 7

    chance = {f: s * wins(f) / len(strings) for f in prior}
    joint = mpmath.zeros(2)
    for x, f in zip(strings, fitness, strict=True):
        joint[x[0], x[second]] += chance[f]
    return joint


@pytest.mark.parametrize(
    ("problem", "pair", "variance", "s"),
    [
        ("onemax", "independent", 1e5, 2),
        ("onemax", "independent", 1e7, 16),
        ("trap5", "dependent", 1e5, 16),
        ("trap5", "dependent", 0.5, 4),
        ("trap5", "independent", 1e5, 16),
        ("dec3", "independent", 1e5, 2),
    ],
)
def test_accuracy_against_mpmath(problem, pair, variance, s):
    def entropy(*chances):
        return -sum(p * mpmath.log(p, 2) for p in chances)

    def leaf(zeros, ones):
        return mpmath.loggamma(zeros + 1) + mpmath.loggamma(ones + 1) - mpmath.loggamma(zeros + ones + 2)

    with mpmath.workdps(40):
        joint = precise_pair(problem, pair, variance, s)
        (a, b), (c, d) = (joint / sum(joint)).tolist()
        difference = entropy(a + b, c + d) + entropy(a + c, b + d) - entropy(a, b, c, d)
        gains = {
            "bic": lambda n: n * difference - mpmath.log(n, 2) / 2,
            "k2": lambda n: leaf(n * a, n * c) + leaf(n * b, n * d) - leaf(n * (a + b), n * (c + d)),
        }
        ours = theory.entropy_difference(problem, pair, variance, s)
        assert ours == pytest.approx(float(difference), rel=1e-6, abs=0)
        for metric, gain in gains.items():
            root = mpmath.mpf(theory.critical_population_size(problem, pair, variance, s, metric))
            assert gain(root * (1 - 1e-6)) < 0 < gain(root * (1 + 1e-6))


def test_binary_tournament_is_eq_23_and_eq_24():
    fitness = np.array([theory.BLOCKS["trap5"][sum(x)] for x in itertools.product((0, 1), repeat=5)])
    leads = np.subtract.outer(fitness, fitness) / math.sqrt(2 * 7)
    exact = np.vectorize(lambda z: float(mpmath.ncdf(z)))(leads).sum(axis=1) / 2**9
    linear = (1 / 2 + leads / math.sqrt(2 * math.pi)).sum(axis=1) / 2**9
    assert theory.block_probabilities("trap5", 7).ravel() == pytest.approx(exact, rel=1e-12)
    assert theory.block_probabilities("trap5", 7, approximate=True).ravel() == pytest.approx(linear)


@pytest.mark.parametrize(("problem", "pair"), CASES)
@pytest.mark.parametrize("s", [2, 4, 16])
def test_approximations_are_the_limits_at_large_noise(problem, pair, s):
    case = (problem, pair, 1e6, s)
    for model, offset in ((theory.entropy_difference, 0), (theory.pair_probabilities, 0.25)):
        linear = model(*case, approximate=True) - offset
        assert model(*case) - offset == pytest.approx(linear, rel=0.03, abs=1e-6 * offset)
    assert theory.critical_population_size(*case, "k2", approximate=True) == pytest.approx(
        theory.critical_population_size(*case, "k2"), rel=0.03
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(CASES), st.floats(-7, 7), st.integers(2, 1024), st.sampled_from(["bic", "k2"]))
def test_every_allowed_input_gives_a_distribution_and_a_size(case, log_variance, s, metric):
    joint = theory.pair_probabilities(*case, 10**log_variance, s)
    assert joint.sum() == pytest.approx(1, abs=1e-11)
    assert joint[0, 1] == pytest.approx(joint[1, 0])
    assert 0 <= theory.entropy_difference(*case, 10**log_variance, s) <= 1
    assert theory.critical_population_size(*case, 10**log_variance, s, metric) >= 1


def test_two_bit_coefficients_and_noise():
    assert theory.pair_coefficients("trap5", "dependent") == (2.5, -1, -1, 0.75)
    assert theory.pair_coefficients("trap5", "independent")[1:] == (-0.625, -0.625, 0)
    assert theory.pair_coefficients("onemax", "independent") == (0, 1, 1, 0)
    assert theory.noise_variance("onemax", "independent", 42) == 10
    assert theory.noise_variance("trap5", "dependent", 50) == 9 * 1.40234375
    assert theory.noise_variance("trap5", "independent", 50) == 8 * 1.40234375


@pytest.mark.parametrize(("s", "pole"), [(4, 3.289), (8, 10.454), (16, 17.845)])
def test_independent_trap_bits_have_a_pole(s, pole):
    below, above = (
        theory.pair_probabilities("trap5", "independent", pole + step, s) for step in (-1e-3, 1e-3)
    )
    assert np.linalg.det(below) * np.linalg.det(above) < 0


def test_ends_of_eq_15_and_the_error_of_eq_16():
    assert theory.bic_population_size(0) == math.inf
    assert theory.bic_population_size(0.5) == 1
    for x in np.logspace(4, 12, 9):
        ratio = theory.bic_population_size(0.5 / x, approximate=True) / theory.bic_population_size(0.5 / x)
        assert 0.655 < ratio < 0.765


def test_intensities_and_convergence():
    assert theory.tournament_intensity(3) == pytest.approx(1.5 / math.sqrt(math.pi))
    assert theory.truncation_intensity(0.5) == pytest.approx(math.sqrt(2 / math.pi))
    assert theory.generations_to_convergence(100, 1, initial_frequency=0) == pytest.approx(10 * math.pi)


@pytest.mark.parametrize("gap", [0, 0.1, -0.625, 5, 1e3])
def test_absorption_time_solves_the_markov_chain(gap):
    p = theory.decision_probability(gap, 3)
    steps = p * np.eye(39, k=1) + (1 - p) * np.eye(39, k=-1)
    expected = np.linalg.solve(np.eye(39) - steps, np.ones(39))[19]
    assert p == pytest.approx(float(mpmath.ncdf(abs(gap) / math.sqrt(6))))
    assert theory.absorption_time(gap, 3, 40) == pytest.approx(expected)


def test_structure_building_period():
    assert theory.structure_building_period("trap5", 100) == pytest.approx(7.51, abs=0.005)
    assert theory.structure_building_period("dec3", 900) == pytest.approx(1.231 * 30, rel=1e-3)
    assert theory.schema_variance("trap5", 10) == 1.40234375 + 0.625**2
    exact = theory.structure_building_period("trap5", 5000, population=10**6)
    assert exact == pytest.approx(theory.structure_building_period("trap5", 5000), rel=1e-3)
    assert theory.absorption_time(0.5, 100, 80, approximate=True) == pytest.approx(800 * math.sqrt(math.pi))
    assert theory.decision_probability(0.1, 100, approximate=True) == pytest.approx(
        theory.decision_probability(0.1, 100)
    )
    assert theory.predicted_speedup(240, 60, 2.5) == 5


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: theory.critical_population_size("htrap", "dependent", 10), "problem"),
        (lambda: theory.critical_population_size("onemax", "dependent", 10), "pair"),
        (lambda: theory.critical_population_size("trap5", "linked", 10), "pair"),
        (lambda: theory.critical_population_size("trap5", "dependent", 0), "noise_variance"),
        (lambda: theory.critical_population_size("trap5", "dependent", math.nan), "noise_variance"),
        (lambda: theory.critical_population_size("trap5", "dependent", "10"), "noise_variance"),
        (lambda: theory.critical_population_size("trap5", "dependent", 10, 2.5), "tournament_size"),
        (lambda: theory.critical_population_size("trap5", "dependent", 10, 1), "tournament_size"),
        (lambda: theory.critical_population_size("trap5", "dependent", 10, 2, "aic"), "metric"),
        (lambda: theory.bic_population_size(-1), "entropy_difference"),
        (lambda: theory.structure_building_period("trap5", 32), "size"),
        (lambda: theory.noise_variance("trap5", "independent", 5), "size"),
        (lambda: theory.generations_to_convergence(100, 0), "intensity"),
        (lambda: theory.truncation_intensity(50), "share"),
        (lambda: theory.absorption_time(1, 0, 100), "schema_variance"),
    ],
)
def test_bad_input_is_named(call, named):
    with pytest.raises(InputError, match=f"^{named}: "):
        call()

"""Python objectives to maximise, as a user would write them. They need only NumPy, as a peer has."""

import numpy as np


def trap5(size, seed):
    blocks = np.random.RandomState([seed, size]).permutation(size).reshape(-1, 5)
    worth = np.array([4, 3, 2, 1, 0, 5])
    return lambda x: int(worth[x[blocks].sum(axis=1)].sum()), size


def htrap(size, seed):
    """In twentieths. A group that is neither 000 nor 111 maps to 4, which no sum of three bits reaches."""
    order = np.random.RandomState([seed, size]).permutation(size)
    levels = round(np.log(size) / np.log(3))
    low = 20 * levels + 2
    inner, top = np.zeros((2, 13), int)
    inner[:4], top[:4] = (low, low // 2, 0, 20 * levels), (18 * levels, 9 * levels, 0, 20 * levels)
    symbol = np.full(13, 4)
    symbol[[0, 3]] = 0, 1

    def objective(x):
        symbols, total = x[order], 0
        for level in range(1, levels + 1):
            ones = symbols.reshape(-1, 3).sum(axis=1)
            total += 3**level * int((top if level == levels else inner)[ones].sum())
            symbols = symbol[ones]
        return total

    return objective, 20 * levels * levels * size


def spin_glass(ends, couplings, ground_energy):
    first, second, couplings = *np.array(ends).T.copy(), np.array(couplings)
    total = int(couplings.sum())
    return lambda x: total - 2 * int(couplings @ (x[first] ^ x[second])), -ground_energy


def max_sat(size, seed):
    """Random 3-SAT at 4.3 clauses a variable, kept if a hidden solution and its complement both satisfy it.

    With the complement, the literals' signs do not point to the solution.
    """
    random = np.random.RandomState([seed, size])
    hidden, clauses = random.randint(2, size=size), []
    while len(clauses) < 4.3 * size:
        variables, wanted = random.choice(size, 3, replace=False), random.randint(2, size=3)
        if 0 < (hidden[variables] == wanted).sum() < 3:
            clauses.append((variables, wanted))
    variables, wanted = np.array(clauses).transpose(1, 2, 0).copy()
    return lambda x: int(np.count_nonzero((x[variables] == wanted).any(axis=0))), len(clauses)

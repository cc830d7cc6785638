"""The built-in objectives as the papers define them, in exact fractions."""

from fractions import Fraction

DEC3 = [Fraction(9, 10), Fraction(8, 10), 0, 1]
TRAP5 = [4, 3, 2, 1, 0, 5]


def blocks(bits, worth, base=1):
    size = len(worth) - 1
    return sum(worth[sum(bits[i : i + size])] * base ** (i // size) for i in range(0, len(bits), size))


def htrap(bits):
    levels = next(level for level in range(20) if 3**level == len(bits))
    symbols, total = list(bits), 0
    for level in range(1, levels + 1):
        low = Fraction(9, 10) if level == levels else 1 + Fraction(1, 10 * levels)
        groups = [symbols[i : i + 3] for i in range(0, len(symbols), 3)]
        ones = [None if None in group else sum(group) for group in groups]
        total += 3**level * sum(1 if u == 3 else low - u * low / 2 for u in ones if u is not None)
        symbols = [{0: 0, 3: 1}.get(u) for u in ones]
    return total


OBJECTIVES = {
    "onemax": lambda bits: int(sum(bits)),
    "dec3": lambda bits: blocks(bits, DEC3),
    "trap5": lambda bits: blocks(bits, TRAP5),
    "htrap": htrap,
    "dec3-exp": lambda bits: int(10 * blocks(bits, DEC3, 11)),
    "trap5-exp": lambda bits: blocks(bits, TRAP5, 6),
}

"""The claims of the 2005 paper and their rules, as data. They were fixed before the full study ran."""

from hboa.analysis.names import PROBLEMS
from hboa.analysis.verdicts import Criterion, Exponent, Within

SEPARABLE = ("dec3", "trap5")
PAPER_SIZES = {"dec3": range(30, 211, 15), "trap5": range(30, 211, 15), "htrap": (9, 27, 81, 243)}
PAPER_T_SB = range(1, 21)
PAPER_BISECTIONS = 10

FIRST_FITTED_SIZE = {"dec3": 60, "trap5": 60, "htrap": 27}  # as in Figures 5, 8 and 11
COMPARED_T_SB = 10  # as in Figures 6, 9 and 12
RISING_T_SB = 10  # the speedup's rise is measured over the first half of the paper's periods
LARGE_SIZE = 120  # the upper half of the paper's sizes

STATEMENTS = {
    "S1": "The speedup rises with t_sb to a maximum, and rises faster for larger n",
    "S2": "The optimal speedup grows as n^0.26 to n^0.65",
    "S3": "The slowdown at the optimal t_sb is much smaller than the speedup",
    "S4": "The slowdown at the optimal t_sb falls with n on dec-3 and trap-5, and rises slowly on hTrap",
    "S5": "Evaluations grow no faster with n at t_sb = 10 than at t_sb = 1",
    "S6": "On separable problems the best t_sb, and its speedup, grow as √n",
    "S7": "For large n the slowdown is nearly constant in t_sb",
}
QUANTITIES = {
    "rise": f"exponent of the speedup in t_sb, up to t_sb = {RISING_T_SB}, at the largest n",
    "steepening": "change in that exponent when n doubles",
    "optimal_speedup": "exponent of the optimal speedup in n",
    "ratio": "slowdown over speedup at the optimal t_sb, at the largest n",
    "optimal_slowdown": "exponent in n of the slowdown at the optimal t_sb",
    "excess": f"exponent of evaluations in n at t_sb = {COMPARED_T_SB}, less that at t_sb = 1",
    "optimal_t_sb": "exponent of the optimal t_sb in n",
    "flatness": "exponent of the slowdown in t_sb, at the largest n",
}

# claim, part, quantity, the paper's value, rule, problems
_RULES = (
    ("S1", "", "rise", "above 0", Within(low=0), PROBLEMS),
    ("S1", "faster", "steepening", "above 0", Within(low=0), PROBLEMS),
    ("S2", "", "optimal_speedup", "0.26 to 0.65", Exponent(0.26, 0.65), PROBLEMS),
    # A factor of two is the least that "much smaller" can mean.
    ("S3", "", "ratio", "much less than 1", Within(high=0.5), PROBLEMS),
    ("S4", "", "optimal_slowdown", "below 0", Within(high=0), SEPARABLE),
    # "Slowly" is taken as more slowly than the √n that the paper expects of the speedup.
    ("S4", "", "optimal_slowdown", "a little above 0", Within(0, 0.5), ("htrap",)),
    # The margins of S5 and S7 are the slack that every exponent gets.
    ("S5", "", "excess", "0 or less", Within(high=0.1), PROBLEMS),
    ("S6", "", "optimal_t_sb", "0.5", Exponent(0.5, 0.5), SEPARABLE),
    ("S6", "speedup", "optimal_speedup", "0.5", Exponent(0.5, 0.5), SEPARABLE),
    ("S7", "", "flatness", "near 0", Within(-0.1, 0.1), PROBLEMS),
)
CRITERIA = tuple(
    (Criterion(claim, STATEMENTS[claim], QUANTITIES[quantity], paper, rule, part), quantity, tuple(problems))
    for claim, part, quantity, paper, rule, problems in _RULES
)

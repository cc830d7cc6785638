"""Every other setting of the engine, as plainly as possible: each change is scored on the whole model.

A variable's model is a list of leaves, oldest first. A leaf is a list of paths, as a merge gives it several.
"""

from graphlib import CycleError, TopologicalSorter
from itertools import combinations, product

import numpy as np
import plain_hboa as plain
from plain_hboa import REPLACEMENT, SAMPLING, SELECTION, log2, substream


def reaches(leaf, bits):
    return np.any([plain.reaches(path, bits) for path in leaf], axis=0)


def full_table(parents):
    """The first parent changes fastest."""
    return [
        [tuple(zip(parents, values[::-1], strict=True))] for values in product((0, 1), repeat=len(parents))
    ]


def family_score(variable, leaves, parents, data, settings):
    total = 0
    for leaf in leaves:
        seen = data[reaches(leaf, data), variable]
        ones, zeros = int(seen.sum()), int((1 - seen).sum())
        if settings.metric == "k2":
            total += int(plain.k2(zeros, ones, len(data)))
        else:
            total += sum(count * (log2(count) - log2(len(seen))) for count in (zeros, ones) if count)
        total -= int(settings.penalty * log2(len(data)))
    favoured = {parent for parent, child in settings.prior_network if child == variable}
    return total - int(settings.prior_strength * 2**32) * len(favoured ^ set(parents))


def changes(leaves, parents, size, kind):
    """Every (leaves, parents) one step away, in the order that breaks ties."""
    if kind == "tables":
        for other in range(size):
            changed = [p for p in parents if p != other] if other in parents else [*parents, other]
            yield full_table(changed), changed
        return
    for (i, leaf), other in product(enumerate(leaves), range(size)):
        left, right = ([(*path, (other, value)) for path in leaf] for value in (0, 1))
        yield [*leaves[:i], left, *leaves[i + 1 :], right], list({*parents, other})
    for i, j in combinations(range(len(leaves)), 2) if kind == "graphs" else ():
        yield [*leaves[:i], leaves[i] + leaves[j], *leaves[i + 1 : j], *leaves[j + 1 :]], parents


def order(parents):
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError:
        return None


def learn(data, settings):
    size = data.shape[1]
    parents = {v: [parent for parent, child in settings.start_network if child == v] for v in range(size)}
    model = {variable: full_table(parents[variable]) for variable in range(size)}
    limit = size if settings.max_parents is None else settings.max_parents

    def options(variable):
        now = family_score(variable, model[variable], parents[variable], data, settings)
        nearby = changes(model[variable], parents[variable], size, settings.model)
        return [
            (family_score(variable, *change, data, settings) - now, variable, *change) for change in nearby
        ]

    known = [options(variable) for variable in range(size)]
    while True:
        useful = [option for group in known for option in group if option[0] > 0 and len(option[3]) <= limit]
        legal = [option for option in useful if order(parents | {option[1]: option[3]})]
        if not legal:
            return model, parents
        _, variable, model[variable], parents[variable] = max(legal, key=lambda option: option[0])
        known[variable] = options(variable)


def best_first(fitness):
    return sorted(range(len(fitness)), key=lambda member: -fitness[member])


def select(fitness, stream, settings):
    population, size = len(fitness), settings.tournament_size
    if settings.selection == "truncation":
        return best_first(fitness)[: max(1, round(settings.truncation * population))]
    contestants = list(plain.indices(stream, population * size, population))
    if settings.selection == "tournament-without-replacement":
        for turn, word in enumerate(plain.splitmix64(stream, range(population * size))):
            member = turn % population
            place = turn - member + ((int(word) >> 32) * (member + 1) >> 32)
            contestants[turn] = contestants[place]
            contestants[place] = member
    return [max(group, key=fitness.__getitem__) for group in np.reshape(contestants, (population, size))]


def sample(model, parents, data, count, stream):
    bits = np.zeros((count, len(model)), np.int64)
    for variable in order(parents):
        numbers = plain.uniforms(substream(stream, variable), count)
        for leaf in model[variable]:
            seen = data[reaches(leaf, data), variable]
            chance = int(seen.sum()) * 2**32 // len(seen) if len(seen) else 2**31
            bits[reaches(leaf, bits) & (numbers < chance), variable] = 1
    return bits


def evolve(objective, size, population, seed, settings):
    """Yield the population of each generation, and the edges of the network that it came from."""
    numbers = [plain.uniforms(substream(seed, 0, SAMPLING, variable), population) for variable in range(size)]
    bits = (np.transpose(numbers) < np.floor(np.multiply(settings.initial_bias, 2**32))).astype(np.int64)
    for member, solution in enumerate(settings.initial_population):
        bits[member] = [int(bit) for bit in solution]
    fitness, parents = [objective(solution) for solution in bits], {}
    for generation in range(1, 10**9):
        yield bits, sorted((parent, child) for child in parents for parent in parents[child])
        data = bits[select(fitness, substream(seed, generation, SELECTION), settings)]
        if (generation - 1) % settings.t_sb == 0:
            model, parents = learn(data, settings)
        count = max(1, round(settings.offspring * population))
        offspring = sample(model, parents, data, count, substream(seed, generation, SAMPLING))
        worths = [objective(solution) for solution in offspring]
        if settings.replacement == "restricted":
            stream = substream(seed, generation, REPLACEMENT)
            plain.restricted_tournaments(bits, fitness, offspring, worths, stream, settings.window)
        else:
            for child, member in enumerate(sorted(best_first(fitness)[population - count :])):
                bits[member], fitness[member] = offspring[child], worths[child]

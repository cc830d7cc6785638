"""One solver's runs for against_gomea.py: tasks as JSON in, and a line of JSON out for each."""

import json
import sys
import time

import objectives


def with_hboa(objective, size, optimum, seed, budget):
    import hboa

    result = hboa.optimize(objective, size, target=optimum, seed=seed, max_evaluations=budget, progress=False)
    return result.evaluations, result.solved


def with_gomea(objective, size, optimum, seed, budget, **linkage):
    import gomea

    calls, best = 0, float("-inf")

    class Fitness(gomea.fitness.BBOFitnessFunctionDiscrete):
        def objective_function(self, objective_index, variables):
            nonlocal calls, best
            value = objective(variables)
            calls += 1
            if value > best:
                best = value
            return value

    tree = gomea.linkage.LinkageTree(**linkage)  # gomea keeps no reference to it
    fitness = Fitness(size, value_to_reach=optimum)
    limits = {"max_number_of_evaluations": budget, "generational_statistics": False}
    gomea.DiscreteGOMEA(fitness=fitness, linkage_model=tree, random_seed=seed, **limits).run()
    return calls, best >= optimum


SOLVERS = {
    "hboa": with_hboa,
    "gomea": with_gomea,
    "gomea, filtered": lambda *task: with_gomea(*task, similarity_measure="NMI", filtered=True),
}

if __name__ == "__main__":
    solve = SOLVERS[sys.argv[1]]
    start = time.process_time()
    solve(objectives.trap5(20, 0)[0], 20, 20, 1, 10**5)  # imports, and loads the kernels
    print(json.dumps({"start_up": time.process_time() - start}))
    for task in json.load(sys.stdin):
        objective, optimum = getattr(objectives, task["maker"])(*task["arguments"])
        start = time.process_time()
        evaluations, solved = solve(objective, task["size"], optimum, task["seed"], task["budget"])
        print(
            json.dumps({"evaluations": evaluations, "solved": solved, "seconds": time.process_time() - start})
        )

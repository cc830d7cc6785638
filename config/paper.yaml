# Both papers in full. `hboa reproduce paper --estimate` says what it will cost.
seed: 1                       # every run's seed follows from this and from what the run is
results: results              # holds the shared store and this study's output
memory_limit_gb: 8            # refuse the study if one job could need more

sporadic:                     # the 2005 paper: a bisection for each problem, size and t_sb
  algorithms: [hboa, boa]
  problems:                   # each with its sizes n
    dec3: [30, 45, 60, 75, 90, 105, 120, 135, 150, 165, 180, 195, 210]
    trap5: [30, 45, 60, 75, 90, 105, 120, 135, 150, 165, 180, 195, 210]
    htrap: [9, 27, 81, 243]
  t_sb: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]   # generations between builds
  bisections: 10              # for each cell
  runs: 10                    # a population passes if this many runs in a row find the optimum
  boa:                        # BOA's own, smaller grid
    problems:
      dec3: [60, 90, 120, 150]
      trap5: [60, 90, 120, 150]
    t_sb: [1, 2, 4, 7, 10, 16, 25, 40]   # the last outlasts most runs, so it means one build
    bisections: 5

theory:                       # the 2001 paper; its exact models need no keys
  tournaments:                # Figures 8 and 9: the least population in which BIC links two bits of trap-5
    sizes: [15, 30, 60, 120, 240, 480]
    tournament_sizes: [2, 4, 8, 16]
    bisections: 5             # for each size and tournament size
  convergence:                # Figure 11: generations until BOA converges under truncation
    problems:
      onemax: [30, 60, 90, 120, 150, 180, 210, 240, 270, 300]
      dec3: [30, 60, 90, 120, 150, 180, 210, 240, 270, 300]
      trap5: [30, 60, 90, 120, 150, 180, 210, 240, 270, 300]
    runs: 10                  # for each problem and size
  networks:                   # Figure 3: the networks that BOA learns under BIC and K2
    problems:
      onemax: [30, 60]
      trap5: [30, 60]
    runs: 30                  # for each problem, size, metric and kind of selection
  to_convergence:             # a check on `scalability` below: runs go on until the population converges
    problems:
      dec3: [30, 60, 90, 120, 180, 240]
      trap5: [30, 60, 90, 120, 180, 240]
      dec3-exp: [30, 45, 60, 90, 120, 180]
      trap5-exp: [30, 45, 60, 90, 120, 180]
    bisections: 3             # for each problem and size

scalability:                  # the 2001 paper's eqs 66, 71 and 72: bisections of BOA over n
  problems:                   # in those named -exp, each block outweighs all lighter ones together
    dec3: [30, 60, 90, 120, 180, 240]
    trap5: [30, 60, 90, 120, 180, 240]
    dec3-exp: [30, 45, 60, 90, 120, 180]
    trap5-exp: [30, 45, 60, 90, 120, 180]
  bisections: 5               # for each problem and size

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
      dec3: [30, 60, 90, 120]
      trap5: [30, 60, 90, 120]
    t_sb: [1, 2, 3, 5, 7, 10, 14, 20]
    bisections: 5

scalability:                  # the 2001 paper's eqs 66, 71 and 72: bisections of BOA over n
  problems:
    dec3: [30, 60, 90, 120]
    trap5: [30, 60, 90, 120]
    dec3-exp: [15, 30, 45, 60]
    trap5-exp: [15, 30, 45, 60]
  bisections: 5

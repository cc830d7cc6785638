# The default study: every figure of both papers, from a reduced grid. docs/studies.md lists all keys.
seed: 1                       # every run's seed follows from this and from what the run is
results: results              # holds the shared store and this study's output
memory_limit_gb: 8            # refuse the study if one job could need more

sporadic:                     # the 2005 paper: a bisection for each problem, size and t_sb
  algorithms: [hboa, boa]
  problems:                   # each with its sizes n
    dec3: [30, 60, 75, 90]
    trap5: [30, 60, 75, 90]
    htrap: [9, 27, 81]
  t_sb: [1, 2, 5, 10, 20]     # generations between builds of the structure; 1 must be there
  bisections: 3               # for each cell; an interval needs three
  runs: 10                    # a population passes if this many runs in a row find the optimum
  boa:                        # BOA's own, smaller grid
    problems:
      dec3: [15, 30, 45]
      trap5: [15, 30, 45]
    t_sb: [1, 2, 5]

scalability:                  # the 2001 paper's eqs 66, 71 and 72: bisections of BOA over n
  problems:
    dec3: [15, 30, 45]
    trap5: [15, 30, 45]
    dec3-exp: [15, 21, 30]
    trap5-exp: [15, 20, 30]
  bisections: 3

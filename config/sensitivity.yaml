# Which conclusions of the 2005 paper hang on settings that it does not state?
# The unchanged settings are the variant "baseline", whose records this study shares with paper.yaml.
seed: 1                       # as in paper.yaml, or nothing would be shared
results: results              # holds the shared store and this study's output
memory_limit_gb: 8            # refuse the study if one job could need more

sensitivity:
  problems:                   # each with its sizes n
    dec3: [60, 120, 210]
    trap5: [60, 120, 210]
    htrap: [27, 81, 243]
  t_sb: [1, 3, 6, 10, 15, 20] # generations between builds
  bisections: 5               # for each cell
  runs: 10                    # a population passes if this many runs in a row find the optimum
  variants:                   # each with the one setting that it changes
    penalty 0.72: {penalty: 0.72}
    penalty 1.0: {penalty: 1.0}
    without replacement: {selection: tournament-without-replacement}
    cap of n generations: {max_generations: n}

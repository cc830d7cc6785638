# A study of your own function: hboa reproduce examples/own-function.yaml
seed: 1

sporadic:
  problems:
    objective.py:hiff:
      sizes: [8, 16, 32]
      optimum: {8: 32, 16: 80, 32: 192}
  t_sb: [1, 2, 4]
  bisections: 3
  runs: 5

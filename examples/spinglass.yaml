# Sporadic model building on 2D spin glasses: hboa reproduce examples/spinglass.yaml
# Each glass has couplings of +1 and -1 on a torus, drawn from a seed. A transfer matrix gives its exact
# ground state, up to 144 spins.
seed: 1

sporadic:
  problems:
    spinglass:
      sizes: [36, 64, 100, 144]   # squares
      instances: 5                # the glasses of seeds 1 to 5, at each size
  t_sb: [1, 2, 4, 8]
  bisections: 1                   # for each glass
  runs: 5

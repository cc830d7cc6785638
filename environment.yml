# conda env create -f environment.yml && conda activate hboa && snakemake --cores all
# conda-forge has no Snakemake, so the libraries come from the lock file, through pip. After a change of
# uv.lock, run scripts/export-requirements.sh.
name: hboa
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip>=26.2
  - pip:
      - --no-require-hashes   # a checkout has no hash; those of the libraries are still checked
      - -r workflow/envs/requirements.txt
      - -e .

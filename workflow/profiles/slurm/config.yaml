# hboa reproduce STUDY --profile slurm. Add your own partition and account with
#   --default-resources slurm_partition=NAME slurm_account=NAME
executor: slurm
jobs: 200                       # in the queue at once
local-cores: 2                  # for the light rules, on the submitting machine
retries: 2                      # each with more memory and time
keep-going: true
latency-wait: 60                # seconds for a file to appear on a shared file system
slurm-status-command: squeue    # sacct hangs on a cluster without accounting
slurm-init-seconds-before-status-checks: 10

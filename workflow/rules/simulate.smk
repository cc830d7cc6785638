"""Fill the store, then write the manifest.

The store decides what is finished, so the jobs are those of this session alone: each reads an order that
lists its cells, and leaves a receipt. A finished study has no jobs, and its manifest is a plain input.
"""

WORK = str(SESSION.work)


rule simulations:
    localrule: True
    input:
        MANIFEST,


rule simulate:
    output:
        touch(f"{WORK}/{{session}}/{{job}}.done"),
    log:
        f"{OUT}/logs/simulate/{{session}}/{{job}}.log",
    params:
        order=f"{WORK}/{{session}}/{{job}}.json",
    priority: lambda wildcards: SESSION.needs(**wildcards).seconds
    threads: 1
    resources:
        mem_mb=lambda wildcards, attempt: SESSION.needs(**wildcards).megabytes(attempt),
        runtime=lambda wildcards, attempt: SESSION.needs(**wildcards).minutes(attempt),
    shell:
        "{PYTHON} -m hboa.experiments.job {params.order:q} 2>&1 >> {log:q} | tee -a {log:q} >&2"


if SESSION.manifest_is_stale:

    rule manifest:
        localrule: True
        input:
            SESSION.receipts(),
            SESSION.stamp("manifest", SESSION.name),
        output:
            MANIFEST,
        params:
            draft=str(SESSION.draft),
        shell:
            "{PYTHON} -m hboa.experiments.collect {params.draft:q} {OUT:q}"

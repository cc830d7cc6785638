"""Run one study: snakemake --cores all [--config study=NAME_OR_FILE]. The default is quick."""


include: "workflow/rules/common.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    localrule: True
    input:
        REPORT,


# Snakemake takes these handlers only from the main file.
onstart:
    SESSION.start()


onsuccess:
    SESSION.finish(succeeded=True)


onerror:
    SESSION.finish(succeeded=False)

process CDSIFT_FITGENOME {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(genome, stageAs: 'input/genome')

    output:
    tuple val(meta), path("*.fit.json"), emit: fit
    tuple val("${task.process}"), val('cdsift'), eval('cdsift coding-scan --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    cdsift coding-scan \\
        ${genome} \\
        --write-fit ${prefix}.fit.json \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.fit.json
    """
}

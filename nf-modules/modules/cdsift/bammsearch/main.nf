process CDSIFT_BAMMSEARCH {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(labelled, stageAs: 'input/labelled')

    output:
    tuple val(meta), path("*.yaml"), emit: scheme
    tuple val("${task.process}"), val('cdsift'), eval('cdsift bamm-search --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    cdsift bamm-search \\
        ${labelled} \\
        -o ${prefix}.yaml \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.yaml
    """
}

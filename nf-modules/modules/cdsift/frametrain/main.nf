process CDSIFT_FRAMETRAIN {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(parents, stageAs: 'input/parents*')

    output:
    tuple val(meta), path("*.json"), emit: model
    tuple val("${task.process}"), val('cdsift'), eval('cdsift frame-train --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    cdsift frame-train \\
        ${parents} \\
        -o ${prefix}.json \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.json
    """
}

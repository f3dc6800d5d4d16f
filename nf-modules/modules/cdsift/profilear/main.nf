process CDSIFT_PROFILEAR {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(sequences, stageAs: 'input/sequences')

    output:
    tuple val(meta), path("*.profiles.tsv"), emit: profiles
    tuple val("${task.process}"), val('cdsift'), eval('cdsift profile-ar --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    """
    cdsift profile-ar \\
        ${sequences} \\
        -o ${prefix}.profiles.tsv \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.profiles.tsv
    """
}

process CDSIFT_SPLIT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(sequences, stageAs: 'input/sequences')

    output:
    tuple val(meta), path("chunks/*.fa"), emit: chunks
    tuple val("${task.process}"), val('cdsift'), eval('cdsift split --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    """
    cdsift split \\
        ${sequences} \\
        -o chunks \\
        ${args}
    """

    stub:
    """
    mkdir chunks
    touch chunks/chunk_00001.fa
    """
}

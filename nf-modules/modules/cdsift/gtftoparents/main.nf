process CDSIFT_GTFTOPARENTS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(genome, stageAs: 'input/genome'), path(annotation, stageAs: 'input/annotation')

    output:
    tuple val(meta), path("*.parents.fa"), emit: parents
    tuple val("${task.process}"), val('cdsift'), eval('cdsift gtf-to-parents --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def species = meta.species ? "--species '" + meta.species.replace("'", "'\\''") + "'" : ''
    """
    cdsift gtf-to-parents \\
        ${genome} \\
        ${annotation} \\
        -o ${prefix}.parents.fa \\
        ${species} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.parents.fa
    """
}

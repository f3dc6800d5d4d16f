process CDSIFT_CODINGSCAN {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(genome, stageAs: 'input/genome'), path(model, stageAs: 'input/model')

    output:
    tuple val(meta), path("*.bed"), emit: regions
    tuple val(meta), path("*.gff3"), emit: gff, optional: true
    tuple val(meta), path("*.bedgraph"), emit: track, optional: true
    tuple val(meta), path("*.png"), emit: plot, optional: true
    tuple val("${task.process}"), val('cdsift'), eval('cdsift coding-scan --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def model_option = model ? "--model ${model}" : ''
    """
    cdsift coding-scan \\
        ${genome} \\
        --regions ${prefix}.bed \\
        ${model_option} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.bed
    """
}

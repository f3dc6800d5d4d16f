process CDSIFT_ROCREPORT {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(tables, stageAs: 'input/scores*'), path(profiles, stageAs: 'input/profiles*', arity: '0..*'), path(reference, stageAs: 'input/reference*', arity: '0..*')

    output:
    tuple val(meta), path("*/metrics.tsv"), emit: metrics
    tuple val(meta), path("*/report.html"), emit: html
    tuple val(meta), path("*/metrics_mqc.json"), emit: multiqc
    tuple val(meta), path("*/*.png"), emit: figures
    tuple val(meta), path("*/matrix.tsv"), emit: matrix, optional: true
    tuple val(meta), path("*/genes.tsv"), emit: genes, optional: true
    tuple val("${task.process}"), val('cdsift'), eval('cdsift roc-report --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def profile_options = profiles.collect { table -> "--profiles ${table}" }.join(' ')
    def reference_options = reference ? "--genome ${reference[0]} --annotation ${reference[1]}" : ''
    """
    cdsift roc-report \\
        ${tables} \\
        -o ${prefix} \\
        ${profile_options} \\
        ${reference_options} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    mkdir ${prefix}
    touch ${prefix}/{metrics.tsv,report.html,metrics_mqc.json,roc.png}
    """
}

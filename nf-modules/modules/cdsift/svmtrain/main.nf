process CDSIFT_SVMTRAIN {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(tables, stageAs: 'input/table*'), path(base_models, stageAs: 'input/base*', arity: '0..*')

    output:
    tuple val(meta), path("*.json"), emit: model
    tuple val(meta), path("*.cv.tsv"), emit: scores
    tuple val("${task.process}"), val('cdsift'), eval('cdsift svm-train --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def base_options = base_models.collect { model -> "--base-model ${model}" }.join(' ')
    """
    cdsift svm-train \\
        ${tables} \\
        ${base_options} \\
        -o ${prefix}.json \\
        --scores ${prefix}.cv.tsv \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.json ${prefix}.cv.tsv
    """
}

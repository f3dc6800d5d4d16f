process CDSIFT_CODINGSCORE {
    tag "${meta.id}"
    label 'process_low'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(sequences, stageAs: 'input/sequences*', arity: '1..2'), path(models, stageAs: 'input/model*', arity: '0..*')

    output:
    tuple val(meta), path("*.scores.tsv"), emit: scores
    tuple val(meta), path("*.fna"), emit: coding, optional: true
    tuple val(meta), path("*.faa"), emit: proteins, optional: true
    tuple val(meta), path("*.cds.fa"), emit: cds, optional: true
    tuple val(meta), path("*.gff3"), emit: gff, optional: true
    tuple val(meta), path("*.kept*"), emit: kept, optional: true
    tuple val(meta), path("*.discarded*"), emit: discarded, optional: true
    tuple val(meta), path("*_mqc.json"), emit: multiqc, optional: true
    tuple val("${task.process}"), val('cdsift'), eval('cdsift coding-score --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def model_options = models.collect { model -> "--model ${model}" }.join(' ')
    def second_file = sequences.size() == 1 ? '' : "${meta.on_genome ? '--transcripts' : '--mates'} ${sequences[1]}"
    """
    cdsift coding-score \\
        ${sequences[0]} \\
        ${second_file} \\
        -o ${prefix}.scores.tsv \\
        ${model_options} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    touch ${prefix}.scores.tsv
    """
}

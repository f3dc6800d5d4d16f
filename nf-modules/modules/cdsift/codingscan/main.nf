process CDSIFT_CODINGSCAN {
    tag "${meta.id}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(genome, stageAs: 'input/genome'), path(model, stageAs: 'input/model'), path(fit, stageAs: 'input/fit')

    output:
    tuple val(meta), path("*.bed"), emit: regions
    tuple val(meta), path("*.gff3"), emit: gff
    tuple val(meta), path("*.faa"), emit: proteins, optional: true
    tuple val(meta), path("*.fna"), emit: cds, optional: true
    tuple val(meta), path("*.bedgraph"), emit: track, optional: true
    tuple val(meta), path("*.png"), emit: plot, optional: true
    tuple val("${task.process}"), val('cdsift'), eval('cdsift coding-scan --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    // A model's windows find regions, which have no proteins.
    def model_or_genes = model ? "--model ${model}" : "--proteins ${prefix}.faa --cds ${prefix}.fna"
    def fit_option = fit ? "--fit ${fit}" : ''
    """
    cdsift coding-scan \\
        ${genome} \\
        --gff ${prefix}.gff3 \\
        --regions ${prefix}.bed \\
        ${model_or_genes} \\
        ${fit_option} \\
        --threads ${task.cpus} \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    def gene_files = model ? '' : "${prefix}.faa ${prefix}.fna"
    """
    touch ${prefix}.gff3 ${prefix}.bed ${gene_files}
    """
}

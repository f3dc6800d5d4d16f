process CDSIFT_FRAGMENTSAMPLER {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), path(parents, stageAs: 'input/parents*')

    output:
    tuple val(meta), path("*.fragments.fa"), emit: fragments
    tuple val("${task.process}"), val('cdsift'), eval('cdsift fragment-sampler --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: meta.id
    def source = parents instanceof List && parents.size() == 2 ? "--coding ${parents[0]} --noncoding ${parents[1]}" : parents
    """
    cdsift fragment-sampler \\
        ${source} \\
        -o ${prefix}.fragments.fa \\
        ${args}
    """

    stub:
    def prefix = task.ext.prefix ?: meta.id
    """
    echo '>stub' > ${prefix}.fragments.fa
    """
}

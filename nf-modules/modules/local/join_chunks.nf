// Concatenates files in the order given. GFF3 may state its version only once.
process JOIN_CHUNKS {
    tag "${name}"
    label 'process_single'

    container "${params.cdsift_image}"

    input:
    tuple val(name), path(parts, stageAs: 'input/part*')

    output:
    path "${name}"

    script:
    """
    awk 'NR == 1 || !/^##gff-version/' ${parts} > ${name}
    """
}

process NCBI_DATASETS {
    tag "${meta.id}"
    label 'process_single'

    // No container: NCBI's program changes with its service, so a current one on PATH or from conda is best.
    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), val(accession)

    output:
    tuple val(meta), path('genome.fna'), path('annotation.gff3'), emit: assembly
    tuple val("${task.process}"), val('datasets'), eval('datasets --version | cut -d " " -f 3'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    if (!(accession ==~ /GC[AF]_\d{9}(\.\d+)?/)) {
        error("'${accession}' is not an NCBI assembly accession, such as GCF_000011585.1")
    }
    """
    datasets download genome accession ${accession} --include genome,gff3 --no-progressbar --filename package.zip ${args}
    unzip -q package.zip
    if [ ! -f ncbi_dataset/data/${accession}*/genomic.gff ]; then
        echo "NCBI has no annotation for ${accession}" >&2
        exit 65
    fi
    mv ncbi_dataset/data/${accession}*/*_genomic.fna genome.fna
    mv ncbi_dataset/data/${accession}*/genomic.gff annotation.gff3
    rm package.zip
    """

    stub:
    """
    touch genome.fna annotation.gff3
    """
}

include { CDSIFT_CODINGSCORE as CDSIFT_SIFT } from '../modules/cdsift/codingscore/main'

// Records are written in the input's format, so their files take its ending.
def endingOf(path) {
    def name = path.name.toLowerCase()
    def kind = name.find(/\.(fa|fasta|fna|fq|fastq|bam)(?=(\.(gz|bgz|bz2|xz|zst))?$)/) ?: ''
    return kind == '.bam' ? kind : "${kind}.gz"
}

def copyOptions(name, id, paths) {
    if (paths.size() == 1) {
        return "--${name} ${id}.${name}${endingOf(paths[0])}"
    }
    return "--${name} ${id}.${name}_1${endingOf(paths[0])} --${name}-mates ${id}.${name}_2${endingOf(paths[1])}"
}

// Each sample is one job, as its coding share and its genetic code are estimated from all of it.
workflow SIFT_SAMPLES {
    take:
    reads // [meta, one file or the two of a pair]
    transcripts // [meta, a FASTA file; or a genome and a GTF, with meta.on_genome]
    models // list of model files
    options // for coding-score

    main:
    def read_jobs = reads.map { meta, paths ->
        [meta, paths, "${copyOptions('kept', meta.id, paths)} ${copyOptions('discarded', meta.id, paths)}"]
    }
    def transcript_jobs = transcripts.map { meta, paths ->
        [meta, paths, "--cds ${meta.id}.cds.fa --gff ${meta.id}.gff3 ${copyOptions('discarded', meta.id, paths.take(1))}"]
    }
    CDSIFT_SIFT(
        read_jobs.mix(transcript_jobs).map { meta, paths, own ->
            def shared = "--proteins ${meta.id}.faa --multiqc ${meta.id}_mqc.json --sample ${meta.id}"
            [meta + [args: "${own} ${shared} ${options}".toString()], paths, models]
        }
    )

    emit:
    CDSIFT_SIFT.out.versions
}

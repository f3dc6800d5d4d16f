include { CDSIFT_SPLIT } from '../modules/cdsift/split/main'
include { CDSIFT_CODINGSCORE } from '../modules/cdsift/codingscore/main'

// Scores each file in parallel chunks, and joins the rows in input order.
workflow SCORE_SEQUENCES {
    take:
    sequences // [meta, file]
    models // list of model files
    chunk_bases // number, or null

    main:
    CDSIFT_SPLIT(sequences.map { meta, file -> [meta + [args: chunk_bases == null ? '' : "--bases ${chunk_bases}".toString()], file] })
    CDSIFT_CODINGSCORE(
        CDSIFT_SPLIT.out.chunks.transpose().map { meta, chunk ->
            [[id: "${meta.id}_${chunk.baseName}".toString(), source: meta.id], chunk, models]
        }
    )
    def joined = CDSIFT_CODINGSCORE.out.scores
        .toSortedList { a, b -> a[0].id <=> b[0].id }
        .flatMap()
        .collectFile(keepHeader: true, sort: false) { meta, table -> ["${meta.source}.scores.tsv", table] }

    emit:
    scores = joined // files
    versions = CDSIFT_SPLIT.out.versions
}

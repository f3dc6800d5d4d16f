include { CDSIFT_SPLIT } from '../modules/cdsift/split/main'
include { CDSIFT_FITGENOME } from '../modules/cdsift/fitgenome/main'
include { CDSIFT_CODINGSCAN } from '../modules/cdsift/codingscan/main'
include { JOIN_CHUNKS } from '../modules/local/join_chunks'

// A scan takes one model, so each model gets a scan of its own. With several, the outputs are named for both.
def windowScans(meta, genome, models) {
    return models.collect { model_meta, model ->
        def id = models.size() == 1 ? meta.id : "${meta.id}_${model_meta.id}".toString()
        [meta + [id: id], genome, model, []]
    }
}

def chunkScans(meta, chunks, fit) {
    return chunks.collect { chunk ->
        [meta + [id: "${meta.id}_${chunk.baseName}".toString(), chunk_of: meta.id, chunks: chunks.size()], chunk, [], fit]
    }
}

// Finds each genome's genes or, with models, its coding regions. The files are those that one process would write.
workflow SCAN_GENOMES {
    take:
    genomes // [meta, file], with coding-scan's options in meta.args
    models // list of [meta, file]

    main:
    def scans = genomes.flatMap { meta, genome -> windowScans(meta, genome, models) }
    if (!models) {
        CDSIFT_SPLIT(genomes.map { meta, genome -> [[id: meta.id, args: '--genome'], genome] })
        def split = genomes
            .map { meta, genome -> [meta.id, meta, genome] }
            .join(CDSIFT_SPLIT.out.chunks.map { meta, chunks -> [meta.id, [chunks].flatten()] })
            .map { _id, meta, genome, chunks -> [meta, genome, chunks] }

        // A genome of one chunk fits itself as it is scanned.
        def small = split.filter { _meta, _genome, chunks -> chunks.size() == 1 }
        def large = split.filter { _meta, _genome, chunks -> chunks.size() > 1 }
        CDSIFT_FITGENOME(large.map { meta, genome, _chunks -> [meta, genome] })
        scans = large
            .join(CDSIFT_FITGENOME.out.fit)
            .flatMap { meta, _genome, chunks, fit -> chunkScans(meta, chunks, fit) }
            .mix(small.map { meta, genome, _chunks -> [meta, genome, [], []] })
    }
    CDSIFT_CODINGSCAN(scans)

    // A group goes on only when it is complete, so a chunk that fails leaves no file that could pass for whole.
    JOIN_CHUNKS(
        CDSIFT_CODINGSCAN.out.gff
            .mix(CDSIFT_CODINGSCAN.out.proteins, CDSIFT_CODINGSCAN.out.cds, CDSIFT_CODINGSCAN.out.regions, CDSIFT_CODINGSCAN.out.track)
            .filter { meta, _part -> meta.chunk_of }
            .map { meta, part -> [groupKey("${meta.chunk_of}.${part.extension}".toString(), meta.chunks), part] }
            .groupTuple()
            .map { name, parts -> [name.toString(), parts.toSorted { part -> part.name }] }
    )

    emit:
    CDSIFT_CODINGSCAN.out.versions
}

include { CDSIFT_FRAGMENTSAMPLER } from '../modules/cdsift/fragmentsampler/main'
include { CDSIFT_BAMMTRAIN } from '../modules/cdsift/bammtrain/main'
include { CDSIFT_PROFILEEAMI } from '../modules/cdsift/profileeami/main'
include { CDSIFT_SVMTRAIN } from '../modules/cdsift/svmtrain/main'

def withArgs(meta, suffix, args) {
    return meta + [id: "${meta.source}_${suffix}".toString(), args: args.toString()]
}

// Nine Markov chains on whole exons and introns, and their stack with AMI (Shepard et al. 2012).
workflow BAMM_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA of coding exons and introns]
    grid // map: bases, match_lengths, folds, seed

    main:
    def folding = "--folds ${grid.folds} --seed ${grid.seed}"
    def drawing = "--whole --bases ${grid.bases} --seed ${grid.seed}${grid.match_lengths ? ' --match-lengths' : ''}"
    CDSIFT_FRAGMENTSAMPLER(parents.map { meta, fasta -> [withArgs(meta + [source: meta.id], 'whole', drawing), fasta] })
    def segments = CDSIFT_FRAGMENTSAMPLER.out.fragments

    def schemes = '--scheme ba1,ba2,ba3,ba4,ap3,splicing,gt,dup,yr --order 5'
    CDSIFT_BAMMTRAIN(segments.map { meta, fasta -> [withArgs(meta, 'chains', "${schemes} ${folding}"), fasta, []] })
    CDSIFT_PROFILEEAMI(segments.map { meta, fasta -> [withArgs(meta, 'ami', '--profile ami'), fasta] })
    CDSIFT_SVMTRAIN(
        CDSIFT_BAMMTRAIN.out.scores
            .join(CDSIFT_BAMMTRAIN.out.model)
            .map { meta, scores, model -> [meta.source, meta, scores, model] }
            .join(CDSIFT_PROFILEEAMI.out.profiles.map { meta, table -> [meta.source, table] })
            .map { _source, meta, scores, model, ami -> [withArgs(meta, 'stack', "--kernel poly ${folding}"), [scores, ami], [model]] }
    )

    emit:
    CDSIFT_BAMMTRAIN.out.scores.mix(CDSIFT_SVMTRAIN.out.scores) // [meta, table]
}

include { CDSIFT_FRAGMENTSAMPLER } from '../modules/cdsift/fragmentsampler/main'
include { CDSIFT_BAMMTRAIN } from '../modules/cdsift/bammtrain/main'
include { CDSIFT_PROFILEEAMI } from '../modules/cdsift/profileeami/main'
include { CDSIFT_SVMTRAIN } from '../modules/cdsift/svmtrain/main'
include { nextJob } from './naming'

// Each job is named for its species, and not for the job before it.
def speciesJob(meta, suffix, options) {
    return nextJob(meta + [id: meta.source], suffix, options)
}

// Markov chains on whole exons and introns, and their stack with AMI (Shepard et al. 2012).
workflow BAMM_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA of coding exons and introns]
    resolved // the experiment's settings

    main:
    CDSIFT_FRAGMENTSAMPLER(
        parents.combine(resolved).map { meta, fasta, settings ->
            def matching = settings.match_lengths ? '--match-lengths' : '--no-match-lengths'
            [speciesJob(meta + [source: meta.id], 'whole', "--whole --bases ${settings.bases} --seed ${settings.seed} ${matching}"), fasta]
        }
    )
    CDSIFT_BAMMTRAIN(
        CDSIFT_FRAGMENTSAMPLER.out.fragments.combine(resolved).map { meta, fasta, settings ->
            def options = "--scheme ${settings.schemes.join(',')} --order ${settings.order} --folds ${settings.folds} --seed ${settings.seed}"
            [speciesJob(meta, 'chains', options), fasta, []]
        }
    )
    CDSIFT_PROFILEEAMI(CDSIFT_FRAGMENTSAMPLER.out.fragments.map { meta, fasta -> [speciesJob(meta, 'ami', '--profile ami'), fasta] })
    CDSIFT_SVMTRAIN(
        CDSIFT_BAMMTRAIN.out.scores
            .join(CDSIFT_BAMMTRAIN.out.model)
            .map { meta, scores, model -> [meta.source, meta, scores, model] }
            .join(CDSIFT_PROFILEEAMI.out.profiles.map { meta, table -> [meta.source, table] })
            .combine(resolved)
            .map { _source, meta, scores, model, ami, settings ->
                [speciesJob(meta, 'stack', "--kernel poly --folds ${settings.folds} --seed ${settings.seed}"), [scores, ami], [model]]
            }
    )

    emit:
    CDSIFT_BAMMTRAIN.out.scores.mix(CDSIFT_SVMTRAIN.out.scores) // [meta, table]
}

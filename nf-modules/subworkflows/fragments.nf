include { CDSIFT_FRAGMENTSAMPLER } from '../modules/cdsift/fragmentsampler/main'
include { nextJob } from './naming'

// Fragments of each species at each length, without the lengths that are too long to train on.
workflow FRAGMENTS_BY_LENGTH {
    take:
    parents // [meta, labelled FASTA]
    resolved // the experiment's settings

    main:
    CDSIFT_FRAGMENTSAMPLER(
        parents.combine(resolved).flatMap { meta, fasta, settings ->
            def drawing = "--count ${settings.count} --seed ${settings.seed} --min-groups ${settings.folds}${settings.contiguous ? ' --contiguous' : ''}"
            settings.lengths.collect { length ->
                [nextJob(meta, "${length}bp", "--length ${length} ${drawing}") + [length: length], fasta]
            }
        }
    )

    emit:
    CDSIFT_FRAGMENTSAMPLER.out.fragments.filter { meta, fasta ->
        if (fasta.size() == 0) {
            log.warn("${meta.species} at ${meta.length} bp was left out: too few fragments for the folds")
        }
        fasta.size() > 0
    }
}

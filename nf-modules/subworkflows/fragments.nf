include { CDSIFT_FRAGMENTSAMPLER } from '../modules/cdsift/fragmentsampler/main'

// Fragments of each species at each length, without the lengths that are too long to train on.
workflow FRAGMENTS_BY_LENGTH {
    take:
    parents // [meta, labelled FASTA]
    grid // map: lengths, count, contiguous, folds, seed

    main:
    CDSIFT_FRAGMENTSAMPLER(
        parents.combine(channel.fromList(grid.lengths)).map { meta, fasta, length ->
            def args = "--length ${length} --count ${grid.count} --seed ${grid.seed} --min-groups ${grid.folds}${grid.contiguous ? ' --contiguous' : ''}"
            [meta + [id: "${meta.id}_${length}bp".toString(), length: length, args: args.toString()], fasta]
        }
    )

    emit:
    CDSIFT_FRAGMENTSAMPLER.out.fragments.filter { meta, fasta ->
        if (fasta.size() == 0) {
            log.warn("${meta.species} at ${meta.length} bp was left out: too few fragments for ${grid.folds} folds")
        }
        fasta.size() > 0
    }
}

include { FRAGMENTS_BY_LENGTH } from './fragments'
include { CDSIFT_PROFILEEAMI } from '../modules/cdsift/profileeami/main'
include { CDSIFT_SVMTRAIN } from '../modules/cdsift/svmtrain/main'
include { CDSIFT_CODINGSCORE } from '../modules/cdsift/codingscore/main'
include { sortedFiles } from './settings'

// The experiments of Newcomb and Sayood (2021). conf/modules.config turns each job's `meta.args` into options.
workflow AMI_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA]
    grid // map of lists: lengths, profiles, max_lags, classifiers; and count, contiguous, folds, seed, across

    main:
    def fragments = FRAGMENTS_BY_LENGTH(parents, grid)

    CDSIFT_PROFILEEAMI(
        fragments.combine(channel.fromList([grid.profiles, grid.max_lags].combinations())).map { meta, fasta, profile, lag ->
            [meta + [id: "${meta.id}_${profile}${lag}".toString(), lag: lag, args: "--profile ${profile} --max-lag ${lag}".toString()], fasta]
        }
    )
    CDSIFT_SVMTRAIN(
        CDSIFT_PROFILEEAMI.out.profiles.combine(channel.fromList(grid.classifiers)).map { meta, table, classifier ->
            def args = "--classifier ${classifier} --folds ${grid.folds} --seed ${grid.seed}"
            [meta + [id: "${meta.id}_${classifier}".toString(), args: args.toString()], table, []]
        }
    )

    // One job applies every model of a length to a species, so jobs grow with the species and not with their pairs.
    def models = CDSIFT_SVMTRAIN.out.model
        .map { meta, model -> [meta.length, [meta, model]] }
        .groupTuple()
        .map { length, items -> [length, sortedFiles(items)] }
    CDSIFT_CODINGSCORE(
        fragments
            .filter { _item -> grid.across }
            .map { meta, fasta -> [meta.length, meta, fasta] }
            .combine(models, by: 0)
            .map { _length, meta, fasta, files -> [meta + [args: '--strand forward --scores-only'], fasta, files] }
    )

    emit:
    scores = CDSIFT_SVMTRAIN.out.scores.mix(CDSIFT_CODINGSCORE.out.scores) // [meta, table]
    centroids = CDSIFT_PROFILEEAMI.out.profiles.filter { meta, _table ->
        meta.id.startsWith('001_') && meta.lag == grid.max_lags.max() && meta.length == grid.lengths.min { length -> (length - 1000).abs() }
    }
}

include { FRAGMENTS_BY_LENGTH } from './fragments'
include { CDSIFT_PROFILEEAMI } from '../modules/cdsift/profileeami/main'
include { CDSIFT_SVMTRAIN } from '../modules/cdsift/svmtrain/main'
include { CDSIFT_CODINGSCORE } from '../modules/cdsift/codingscore/main'
include { nextJob ; sortedFiles } from './naming'

// The classes show best in the longest fragments, at the largest lag.
def clearest(profiles) {
    def length = profiles.collect { item -> item[0].length }.max()
    def lag = profiles.collect { item -> item[0].lag }.max()
    return profiles.findAll { item -> item[0].length == length && item[0].lag == lag }
}

// The experiments of Newcomb and Sayood (2021).
workflow AMI_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA]
    resolved // the experiment's settings

    main:
    fragments = FRAGMENTS_BY_LENGTH(parents, resolved)

    CDSIFT_PROFILEEAMI(
        fragments.combine(resolved).flatMap { meta, fasta, settings ->
            [settings.profiles, settings.max_lags].combinations().collect { profile, lag ->
                [nextJob(meta, "${profile}${lag}", "--profile ${profile} --max-lag ${lag}") + [lag: lag], fasta]
            }
        }
    )
    CDSIFT_SVMTRAIN(
        CDSIFT_PROFILEEAMI.out.profiles.combine(resolved).flatMap { meta, table, settings ->
            settings.classifiers.collect { classifier ->
                [nextJob(meta, classifier, "--classifier ${classifier} --folds ${settings.folds} --seed ${settings.seed}"), table, []]
            }
        }
    )

    // One job applies every model of a length to a species, so jobs grow with the species and not with their pairs.
    models = CDSIFT_SVMTRAIN.out.model
        .map { meta, model -> [meta.length, [meta, model]] }
        .groupTuple()
        .map { length, items -> [length, sortedFiles(items)] }
    CDSIFT_CODINGSCORE(
        fragments
            .combine(resolved.filter { settings -> settings.experiment == 'cross-species' })
            .map { meta, fasta, _settings -> [meta.length, meta, fasta] }
            .combine(models, by: 0)
            .map { _length, meta, fasta, files -> [meta + [args: '--strand given --scores-only'], fasta, files] }
    )

    emit:
    scores = CDSIFT_SVMTRAIN.out.scores.mix(CDSIFT_CODINGSCORE.out.scores) // [meta, table]
    centroids = CDSIFT_PROFILEEAMI.out.profiles // [meta, table], of the first species
        .filter { meta, _table -> meta.id.startsWith('001_') }
        .toList()
        .flatMap { profiles -> clearest(profiles) }
}

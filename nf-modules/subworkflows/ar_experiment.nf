include { FRAGMENTS_BY_LENGTH } from './fragments'
include { CDSIFT_PROFILEAR } from '../modules/cdsift/profilear/main'
include { CDSIFT_GMMTRAIN } from '../modules/cdsift/gmmtrain/main'
include { nextJob } from './naming'

// Autoregressive features, the period-3 hybrid and both together, at each order and window.
workflow AR_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA]
    resolved // the experiment's settings

    main:
    CDSIFT_PROFILEAR(
        FRAGMENTS_BY_LENGTH(parents, resolved).combine(resolved).flatMap { meta, fasta, settings ->
            def choices = [['hybrid', settings.orders[0]]] + [['ar', 'ar,hybrid'], settings.orders].combinations()
            choices.collect { features, order ->
                def options = "--features ${features} --order ${order} --mapping ${settings.mapping}"
                [nextJob(meta, "${features.replace(',', '_')}${order}", options), fasta]
            }
        }
    )
    CDSIFT_GMMTRAIN(
        CDSIFT_PROFILEAR.out.profiles.combine(resolved).map { meta, table, settings ->
            [meta + [args: "--folds ${settings.folds} --seed ${settings.seed}".toString()], table, []]
        }
    )

    emit:
    CDSIFT_GMMTRAIN.out.scores // [meta, table]
}

include { FRAGMENTS_BY_LENGTH } from './fragments'
include { CDSIFT_PROFILEAR } from '../modules/cdsift/profilear/main'
include { CDSIFT_GMMTRAIN } from '../modules/cdsift/gmmtrain/main'

// Autoregressive features, the period-3 hybrid and both together, at each order and window.
workflow AR_EXPERIMENT {
    take:
    parents // [meta, labelled FASTA]
    grid // map: lengths, orders, count, folds, seed

    main:
    def choices = [['hybrid', grid.orders[0]]] + [['ar', 'ar,hybrid'], grid.orders].combinations()
    CDSIFT_PROFILEAR(
        FRAGMENTS_BY_LENGTH(parents, grid).combine(channel.fromList(choices)).map { meta, fasta, features, order ->
            def id = "${meta.id}_${features.replace(',', '_')}${order}"
            [meta + [id: id.toString(), args: "--features ${features} --order ${order}".toString()], fasta]
        }
    )
    CDSIFT_GMMTRAIN(
        CDSIFT_PROFILEAR.out.profiles.map { meta, table ->
            [meta + [args: "--folds ${grid.folds} --seed ${grid.seed}".toString()], table, []]
        }
    )

    emit:
    CDSIFT_GMMTRAIN.out.scores // [meta, table]
}

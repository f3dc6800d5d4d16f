include { CDSIFT_SETTINGS } from '../modules/cdsift/settings/main'
include { CDSIFT_ROCREPORT } from '../modules/cdsift/rocreport/main'
include { LABELLED_GENOMES } from './genomes'
include { AMI_EXPERIMENT } from './ami_experiment'
include { BAMM_EXPERIMENT } from './bamm_experiment'
include { AR_EXPERIMENT } from './ar_experiment'
include { sortedFiles } from './naming'

def labellingOptions(settings) {
    if (settings.experiment == 'bamm-stack') {
        return '--classes coding,intron'
    }
    return settings.protocol ? "--protocol ${settings.protocol}".toString() : ''
}

// From a sample sheet to a report, with the same metrics as `cdsift run`.
workflow EXPERIMENT {
    take:
    sheet // path
    given // map: the keys and values of the experiment's YAML file

    main:
    CDSIFT_SETTINGS([[id: 'settings'], given])
    resolved = CDSIFT_SETTINGS.out.settings.map { _meta, json -> new groovy.json.JsonSlurperClassic().parseText(json.text) }
    LABELLED_GENOMES(sheet, resolved.map { settings -> labellingOptions(settings) })

    centroids = channel.empty()
    if (given.experiment == 'bamm-stack') {
        scores = BAMM_EXPERIMENT(LABELLED_GENOMES.out.parents, resolved)
    }
    else if (given.experiment == 'ar-mixtures') {
        scores = AR_EXPERIMENT(LABELLED_GENOMES.out.parents, resolved)
    }
    else {
        AMI_EXPERIMENT(LABELLED_GENOMES.out.parents, resolved)
        scores = AMI_EXPERIMENT.out.scores
        centroids = AMI_EXPERIMENT.out.centroids
    }

    CDSIFT_ROCREPORT(
        resolved
            .map { settings -> [[id: 'report', args: "--title '" + settings.title.replace("'", "'\\''") + "'"]] }
            .combine(scores.toList().map { items -> [sortedFiles(items)] })
            .combine(centroids.toList().map { items -> [sortedFiles(items), []] })
    )

    emit:
    LABELLED_GENOMES.out.versions
}

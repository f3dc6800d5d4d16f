#!/usr/bin/env nextflow

include { LABELLED_GENOMES } from './subworkflows/genomes'
include { AMI_EXPERIMENT } from './subworkflows/ami_experiment'
include { BAMM_EXPERIMENT } from './subworkflows/bamm_experiment'
include { AR_EXPERIMENT } from './subworkflows/ar_experiment'
include { SCORE_SEQUENCES } from './subworkflows/score_sequences'
include { CDSIFT_CODINGSCAN } from './modules/cdsift/codingscan/main'
include { CDSIFT_ROCREPORT } from './modules/cdsift/rocreport/main'
include { choices ; safeId ; sortedFiles ; wholeNumbers } from './subworkflows/settings'

// What each experiment uses unless a parameter says otherwise. These equal the defaults of `cdsift run`.
def gridOf(experiment) {
    def lengths = ['length-sweep': '25,50,100,250,500,1000,2500,5000,10000', 'cross-species': '100,1000', 'ar-mixtures': '60,100,180,351'][experiment] ?: '100'
    def lags = experiment == 'lag-sweep' ? '1,2,4,8,16,32' : '16'
    def classifiers = experiment == 'length-sweep' ? 'svm,centroid' : 'svm'
    return [
        lengths: wholeNumbers('lengths', params.lengths ?: lengths),
        max_lags: wholeNumbers('max_lags', params.max_lags ?: lags),
        classifiers: choices('classifiers', params.classifiers ?: classifiers, ['svm', 'centroid']),
        profiles: choices('profiles', params.profiles, ['eaami', 'eami', 'ami']),
        orders: wholeNumbers('orders', params.orders),
        bases: wholeNumbers('bases', params.bases)[0],
        match_lengths: params.match_lengths.toString().toBoolean(),
        count: wholeNumbers('count', params.count)[0],
        folds: wholeNumbers('folds', params.folds)[0],
        seed: wholeNumbers('seed', params.seed)[0],
        contiguous: params.contiguous.toString().toBoolean(),
        across: experiment == 'cross-species',
    ]
}

def matching(pattern) {
    return files(pattern, checkIfExists: true).toSorted()
}

def named(pattern) {
    return channel.fromList(matching(pattern).withIndex()).map { path, index -> [[id: safeId(index, path.simpleName)], path] }
}

workflow {
    if (!params.input && !params.sequences && !params.genomes) {
        error('Give --sequences to score, --genomes to scan, or --input, a sample sheet for an experiment. See docs/nextflow.md.')
    }
    def models = params.model ? matching(params.model) : []
    def versions = channel.empty()

    if (params.input) {
        def experiment = choices('experiment', params.experiment, ['within-species', 'length-sweep', 'lag-sweep', 'cross-species', 'bamm-stack', 'ar-mixtures'])[0]
        choices('protocol', params.protocol, ['default', 'paper'])
        LABELLED_GENOMES(file(params.input, glob: false, checkIfExists: true))
        def parents = LABELLED_GENOMES.out.parents
        def scores = channel.empty()
        def centroids = channel.empty()
        if (experiment == 'bamm-stack') {
            scores = BAMM_EXPERIMENT(parents, gridOf(experiment))
        }
        else if (experiment == 'ar-mixtures') {
            scores = AR_EXPERIMENT(parents, gridOf(experiment))
        }
        else {
            AMI_EXPERIMENT(parents, gridOf(experiment))
            scores = AMI_EXPERIMENT.out.scores
            centroids = AMI_EXPERIMENT.out.centroids
        }
        def tables = scores.toList().map { items -> [[id: 'report'], sortedFiles(items)] }
        CDSIFT_ROCREPORT(tables.combine(centroids.toList().map { items -> [sortedFiles(items), []] }))
        versions = versions.mix(LABELLED_GENOMES.out.versions)
    }

    if (params.sequences) {
        SCORE_SEQUENCES(named(params.sequences), models, wholeNumbers('chunk_bases', params.chunk_bases)[0])
        SCORE_SEQUENCES.out.scores.subscribe { table -> table.copyTo("${params.outdir}/scores/${table.name}") }
        versions = versions.mix(SCORE_SEQUENCES.out.versions)
    }

    if (params.genomes) {
        CDSIFT_CODINGSCAN(named(params.genomes).map { meta, genome -> [meta, genome, models] })
        versions = versions.mix(CDSIFT_CODINGSCAN.out.versions)
    }

    versions
        .map { _process, tool, version -> "${tool}: ${version}\n".toString() }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: params.outdir, sort: true)
}

#!/usr/bin/env nextflow

include { LABELLED_GENOMES } from './subworkflows/genomes'
include { AMI_EXPERIMENT } from './subworkflows/ami_experiment'
include { SCORE_SEQUENCES } from './subworkflows/score_sequences'
include { CDSIFT_ROCREPORT } from './modules/cdsift/rocreport/main'
include { choices ; safeId ; sortedFiles ; wholeNumbers } from './subworkflows/settings'

// What each experiment uses unless a parameter says otherwise. These equal the defaults of `cdsift run`.
def amiGrid(experiment) {
    def lengths = ['length-sweep': '25,50,100,250,500,1000,2500,5000,10000', 'cross-species': '100,1000'][experiment] ?: '100'
    def lags = experiment == 'lag-sweep' ? '1,2,4,8,16,32' : '16'
    def classifiers = experiment == 'length-sweep' ? 'svm,centroid' : 'svm'
    return [
        lengths: wholeNumbers('lengths', params.lengths ?: lengths),
        max_lags: wholeNumbers('max_lags', params.max_lags ?: lags),
        classifiers: choices('classifiers', params.classifiers ?: classifiers, ['svm', 'centroid']),
        profiles: choices('profiles', params.profiles, ['eaami', 'eami', 'ami']),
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
    if (!params.input && !params.sequences) {
        error('Give --input, a sample sheet for an experiment, or --sequences, files to score. See docs/nextflow.md.')
    }
    def versions = channel.empty()

    if (params.input) {
        def experiment = choices('experiment', params.experiment, ['within-species', 'length-sweep', 'lag-sweep', 'cross-species'])[0]
        choices('protocol', params.protocol, ['default', 'paper'])
        LABELLED_GENOMES(file(params.input, glob: false, checkIfExists: true))
        AMI_EXPERIMENT(LABELLED_GENOMES.out.parents, amiGrid(experiment))

        def tables = AMI_EXPERIMENT.out.scores.toList().map { items -> [[id: 'report'], sortedFiles(items)] }
        def profiles = AMI_EXPERIMENT.out.centroids.toList().map { items -> [sortedFiles(items)] }
        CDSIFT_ROCREPORT(tables.combine(profiles))
        versions = versions.mix(LABELLED_GENOMES.out.versions)
    }

    if (params.sequences) {
        def models = params.model ? matching(params.model) : []
        SCORE_SEQUENCES(named(params.sequences), models, wholeNumbers('chunk_bases', params.chunk_bases)[0])
        SCORE_SEQUENCES.out.scores.subscribe { table -> table.copyTo("${params.outdir}/scores/${table.name}") }
        versions = versions.mix(SCORE_SEQUENCES.out.versions)
    }

    versions
        .map { _process, tool, version -> "${tool}: ${version}\n".toString() }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: params.outdir, sort: true)
}

#!/usr/bin/env nextflow

include { EXPERIMENT } from './subworkflows/experiment'
include { SCORE_SEQUENCES } from './subworkflows/score_sequences'
include { CDSIFT_CODINGSCAN } from './modules/cdsift/codingscan/main'
include { safeId } from './subworkflows/naming'
include { chunkBases ; givenSettings ; refuseLostWords } from './subworkflows/parameters'

// [meta, file] for each file that matches.
def matching(pattern) {
    return files(pattern, checkIfExists: true).toSorted().withIndex().collect { path, index -> [[id: safeId(index, path.simpleName)], path] }
}

// A scan takes one model, so each model gets a scan of its own. With several, the outputs are named for both.
def scansOf(genomes, models) {
    return genomes.collectMany { meta, genome ->
        models.size() < 2
            ? [[meta, genome, models.collect { item -> item[1] }]]
            : models.collect { model_meta, model -> [[id: "${meta.id}_${model_meta.id}".toString()], genome, [model]] }
    }
}

workflow {
    refuseLostWords(workflow.commandLine, args)
    if (!params.input && !params.sequences && !params.genomes) {
        error('Give --sequences to score, --genomes to scan, or --input, a sample sheet for an experiment. See docs/nextflow.md.')
    }
    models = params.model ? matching(params.model) : []
    versions = channel.empty()

    if (params.input) {
        versions = versions.mix(EXPERIMENT(file(params.input, glob: false, checkIfExists: true), givenSettings()))
    }

    if (params.sequences) {
        SCORE_SEQUENCES(channel.fromList(matching(params.sequences)), models.collect { item -> item[1] }, chunkBases())
        SCORE_SEQUENCES.out.scores.subscribe { table -> table.copyTo("${params.outdir}/scores/${table.name}") }
        versions = versions.mix(SCORE_SEQUENCES.out.versions)
    }

    if (params.genomes) {
        CDSIFT_CODINGSCAN(channel.fromList(scansOf(matching(params.genomes), models)))
        versions = versions.mix(CDSIFT_CODINGSCAN.out.versions)
    }

    versions
        .map { _process, tool, version -> "${tool}: ${version}\n".toString() }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: params.outdir, sort: true)
}

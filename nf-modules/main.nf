#!/usr/bin/env nextflow

include { EXPERIMENT } from './subworkflows/experiment'
include { SCORE_SEQUENCES } from './subworkflows/score_sequences'
include { SCAN_GENOMES } from './subworkflows/scan_genomes'
include { safeId } from './subworkflows/naming'
include { chunkBases ; givenSettings ; refuseLostWords ; scanOptions } from './subworkflows/parameters'

// [meta, file] for each file that matches.
def matching(pattern) {
    return files(pattern, checkIfExists: true).toSorted().withIndex().collect { path, index -> [[id: safeId(index, path.simpleName)], path] }
}

workflow {
    refuseLostWords(workflow.commandLine, args)
    if (!params.input && !params.sequences && !params.genomes) {
        error('Give --sequences to score, --genomes to scan, or --input, a sample sheet for an experiment. See docs/nextflow.md.')
    }
    models = params.model ? matching(params.model) : []
    scan_options = scanOptions()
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
        genomes = channel.fromList(matching(params.genomes)).map { meta, genome -> [meta + [args: scan_options], genome] }
        versions = versions.mix(SCAN_GENOMES(genomes, models))
    }

    versions
        .map { _process, tool, version -> "${tool}: ${version}\n".toString() }
        .unique()
        .collectFile(name: 'versions.yml', storeDir: params.outdir, sort: true)
}

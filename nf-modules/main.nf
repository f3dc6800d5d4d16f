#!/usr/bin/env nextflow

include { EXPERIMENT } from './subworkflows/experiment'
include { SCORE_SEQUENCES } from './subworkflows/score_sequences'
include { SIFT_SAMPLES } from './subworkflows/sift_samples'
include { SCAN_GENOMES } from './subworkflows/scan_genomes'
include { safeId } from './subworkflows/naming'
include { chunkBases ; givenSettings ; optionsFor ; refuseLostWords ; refuseUnusedParameters } from './subworkflows/parameters'

// [meta, file] for each file that matches.
def matching(pattern) {
    return files(pattern, checkIfExists: true).toSorted().withIndex().collect { path, index -> [[id: safeId(index, path.simpleName)], path] }
}

// [meta, files] for each of the [name, files] of fromFilePairs.
def readSamples(samples) {
    return samples.toSorted { sample -> sample[0] }.withIndex().collect { sample, index ->
        if (sample[1].size() > 2) {
            error("the sample ${sample[0]} has ${sample[1].size()} files; --reads takes one or a pair for each")
        }
        [[id: safeId(index, sample[0]), kind: 'reads'], sample[1]]
    }
}

def transcriptSamples(pattern) {
    def genome = params.reference ? [file(params.reference, glob: false, checkIfExists: true)] : []
    return matching(pattern).collect { meta, path -> [meta + [kind: 'transcripts', on_genome: !genome.isEmpty()], genome + [path]] }
}

workflow {
    refuseLostWords(workflow.commandLine, args)
    if (!params.input && !params.reads && !params.transcripts && !params.sequences && !params.genomes) {
        error('Give --reads, --transcripts or --sequences to score, --genomes to scan, or --input, a sample sheet for an experiment. See docs/nextflow.md.')
    }
    models = params.model ? matching(params.model) : []
    refuseUnusedParameters()
    scan_options = params.model ? '' : optionsFor(['organism', 'genetic_code', 'circular'])
    versions = channel.empty()

    if (params.input) {
        versions = versions.mix(EXPERIMENT(file(params.input, glob: false, checkIfExists: true), givenSettings()))
    }

    if (params.reads || params.transcripts) {
        files_by_sample = params.reads ? channel.fromFilePairs(params.reads, size: -1, checkIfExists: true) : channel.empty()
        reads = files_by_sample.toList().flatMap { samples -> readSamples(samples) }
        transcripts = channel.fromList(params.transcripts ? transcriptSamples(params.transcripts) : [])
        score_options = optionsFor(['prior', 'strand', 'genetic_code'])
        versions = versions.mix(SIFT_SAMPLES(reads, transcripts, models.collect { item -> item[1] }, score_options))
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

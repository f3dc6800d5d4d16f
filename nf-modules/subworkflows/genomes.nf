include { NCBI_DATASETS } from '../modules/ncbi/datasets/main'
include { CDSIFT_GTFTOPARENTS } from '../modules/cdsift/gtftoparents/main'
include { safeId } from './naming'

// Nextflow's own CSV parser does not read a quote inside a quoted cell.
def cellsOf(line, delimiter) {
    def pattern = ' *("(?:[^"]|"")*"|[^' + delimiter + ']*) *' + delimiter
    return (line + delimiter).findAll(pattern) { _match, cell ->
        (cell ==~ /".*"/ ? cell.substring(1, cell.length() - 1).replace('""', '"') : cell).trim()
    }
}

def readSheet(sheet) {
    def lines = sheet.getText('UTF-8').replace('\uFEFF', '').readLines().findAll { line -> line.replaceAll(/[\s,;]/, '') }
    if (lines.size() < 2) {
        error("${sheet}: the sample sheet lists no species")
    }
    def delimiter = lines[0].contains('\t') ? '\t' : lines[0].count(';') > lines[0].count(',') ? ';' : ','
    def header = cellsOf(lines[0], delimiter).collect { name -> name.toLowerCase() }
    def rows = lines.tail().collect { line -> [header, cellsOf(line, delimiter)].transpose().collectEntries() }
    rows.each { row ->
        if (!row.species || !(row.genome && row.annotation || row.accession)) {
            error("${sheet}: each row needs a species, and either a genome and an annotation or an accession; got ${row}")
        }
        if (rows.count { other -> row.species.equalsIgnoreCase(other.species) } > 1) {
            error("${sheet}: the species '${row.species}' is listed twice; give each row its own name")
        }
    }
    return rows
}

// A URL, an absolute path, or a path from the sheet's folder.
def locate(sheet, text) {
    return file(text.contains('://') || text.startsWith('/') ? text : sheet.resolveSibling(text), glob: false, checkIfExists: !text.contains('://'))
}

workflow LABELLED_GENOMES {
    take:
    sheet // path
    options // channel of one text, for gtf-to-parents

    main:
    def rows = channel
        .fromList(readSheet(sheet).withIndex())
        .map { row, index -> [[id: safeId(index, row.species), species: row.species], row] }

    NCBI_DATASETS(rows.filter { _meta, row -> !(row.genome && row.annotation) }.map { meta, row -> [meta, row.accession] })
    def given = rows
        .filter { _meta, row -> row.genome && row.annotation }
        .map { meta, row -> [meta, locate(sheet, row.genome), locate(sheet, row.annotation)] }
    CDSIFT_GTFTOPARENTS(
        given.mix(NCBI_DATASETS.out.assembly).combine(options).map { meta, genome, annotation, text ->
            [meta + [args: text], genome, annotation]
        }
    )

    emit:
    parents = CDSIFT_GTFTOPARENTS.out.parents // [meta, labelled FASTA]
    versions = CDSIFT_GTFTOPARENTS.out.versions.mix(NCBI_DATASETS.out.versions)
}

// Nextflow would drop a file or a value in these two cases, and say nothing.
def refuseLostWords(command_line, stray_words) {
    def stray_file = stray_words.find { word -> new File(word).exists() }
    if (stray_file) {
        error("'${stray_file}' belongs to no parameter. Put a pattern in quotes, as in --genomes '*.fa'.")
    }
    def names = command_line.findAll(/(?<=\s)--\w+(?=[\s=]|$)/)
    def repeated = names.find { name -> names.count(name) > 1 }
    if (repeated) {
        error("${repeated} is given more than once. Give several files as a pattern, as in '{a,b}.json', and other lists with commas.")
    }
}

// A parameter may be text, as from the command line, or have a type, as from a file. This gives it the type that it has in YAML.
def typed(value) {
    def items = [value].flatten().collectMany { item -> item.toString().tokenize(',') }.collect { item ->
        def text = item.trim()
        text ==~ /\d{1,18}/ ? text.toLong() : text ==~ /(?i)true|false/ ? text.toBoolean() : text
    }
    return items.size() == 1 ? items[0] : items
}

// The experiment as `cdsift run` would read it from a file. That checks the values, and knows the defaults.
def givenSettings() {
    def offered = ['cross-species', 'within-species', 'length-sweep', 'lag-sweep', 'bamm-stack', 'ar-mixtures']
    if (!(params.experiment in offered)) {
        error("--experiment must be one of ${offered.join(', ')}, not '${params.experiment}'")
    }
    def names = ['profiles', 'classifiers', 'lengths', 'max_lags', 'count', 'folds', 'seed', 'protocol', 'contiguous', 'orders', 'bases', 'match_lengths']
    def given = names.findAll { name -> params[name] != null }.collectEntries { name -> [name, typed(params[name])] }
    return [experiment: params.experiment, samples: 'unread'] + given
}

def chunkBases() {
    if (params.chunk_bases != null && !(params.chunk_bases.toString() ==~ /\d+/)) {
        error("--chunk_bases takes a whole number, not '${params.chunk_bases}'")
    }
    return params.chunk_bases
}

// The tool checks the values, and this only that each is one word.
def optionsFor(names) {
    def options = names.findAll { name -> params[name] != null }.collect { name ->
        def value = params[name].toString()
        if (name == 'circular') {
            if (!(value ==~ /(?i)true|false/)) {
                error("--circular takes true or false, not '${value}'")
            }
            return value.toBoolean() ? '--circular' : ''
        }
        if (!(value ==~ /[\w.]+(E-\d+)?/)) {
            error("--${name} takes one word or number, not '${value}'")
        }
        return "--${name.replace('_', '-')} ${value}"
    }
    return options.join(' ')
}

// A parameter that no job would use is a mistake.
def refuseUnusedParameters() {
    def finds_genes = params.genomes && !params.model
    def sifts = params.reads || params.transcripts
    def needs = [
        organism: finds_genes ? null : '--genomes and no --model',
        circular: finds_genes ? null : '--genomes and no --model',
        genetic_code: finds_genes || sifts ? null : '--reads or --transcripts, or --genomes and no --model',
        prior: sifts ? null : '--reads or --transcripts',
        strand: sifts ? null : '--reads or --transcripts',
        reference: params.transcripts ? null : '--transcripts',
    ]
    def unused = needs.find { name, need -> need && params[name] != null }
    if (unused) {
        error("--${unused.key} needs ${unused.value}")
    }
}

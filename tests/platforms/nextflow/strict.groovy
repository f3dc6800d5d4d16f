// Prints each error that Nextflow's strict parser finds in the files given.
import nextflow.config.control.ConfigParser
import nextflow.script.control.ScriptParser

def scripts = new ScriptParser()
def configs = new ConfigParser()
def sources = args.collect { path -> (path.endsWith('.nf') ? scripts : configs).parse(new File(path)) }
scripts.analyze()
configs.analyze()
sources.each { source ->
    source.errorCollector.errors?.each { error -> println("${source.name}: ${error.cause.message}") }
}

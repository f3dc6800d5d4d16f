def resolveCommand(given, prefix) {
    def json = new groovy.json.JsonBuilder(given).toString().replace("'", "'\\''")
    return "printf '%s' '${json}' > parameters && cdsift run parameters --show-settings > ${prefix}.json"
}

process CDSIFT_SETTINGS {
    tag "${meta.id}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${params.cdsift_image}"

    input:
    tuple val(meta), val(given)

    output:
    tuple val(meta), path("*.json"), emit: settings
    tuple val("${task.process}"), val('cdsift'), eval('cdsift run --version | cut -d " " -f 2'), emit: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    """
    ${resolveCommand(given, task.ext.prefix ?: meta.id)}
    """

    // The settings decide which jobs there are, so a stub run needs the real ones.
    stub:
    """
    ${resolveCommand(given, task.ext.prefix ?: meta.id)}
    """
}

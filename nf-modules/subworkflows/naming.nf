// For file names. The number keeps ids apart however alike the names are.
def safeId(index, name) {
    return "${(index + 1).toString().padLeft(3, '0')}_${name.replaceAll(/[^A-Za-z0-9]+/, '_').take(60)}".toString()
}

// The meta map of a job that follows from `meta`'s. conf/modules.config passes its `args` to the tool.
def nextJob(meta, suffix, options) {
    return meta + [id: "${meta.id}_${suffix}".toString(), args: options.toString()]
}

// Files in the order of their ids, so that a resumed run sees the same inputs.
def sortedFiles(items) {
    return items.toSorted { item -> item[0].id }.collect { item -> item[1] }
}

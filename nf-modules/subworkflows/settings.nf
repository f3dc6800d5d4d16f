// Parameters from the command line are text, and those from a file may not be. These read either.

def listOf(value) {
    return [value].flatten().collectMany { item -> item.toString().tokenize(',') }.collect { item -> item.trim() }.unique()
}

def wholeNumbers(name, value) {
    return listOf(value).collect { item ->
        if (!(item ==~ /\d{1,18}/)) {
            error("--${name} takes whole numbers, not '${item}'")
        }
        item.toLong()
    }
}

def choices(name, value, allowed) {
    return listOf(value).collect { item ->
        if (!(item in allowed)) {
            error("--${name} must be one of ${allowed.join(', ')}, not '${item}'")
        }
        item
    }
}

// For file names. The number keeps ids apart however alike the names are.
def safeId(index, name) {
    return "${(index + 1).toString().padLeft(3, '0')}_${name.replaceAll(/[^A-Za-z0-9]+/, '_').take(60)}".toString()
}

// Files in the order of their ids, so that a resumed run sees the same inputs.
def sortedFiles(items) {
    return items.toSorted { item -> item[0].id }.collect { item -> item[1] }
}

"""The default parents against gffread's CDS, base by base, with the cause of each difference."""

import subprocess
from collections import Counter, defaultdict

import cdsift
from cdsift.datasets.intervals import Coverage
from cdsift.formats.annotations import Annotation
from cdsift.formats.labelled import Locus
from cdsift.formats.records import id_of
from cdsift.formats.sequences import read_genome
from tests.benchmarks import inputs
from tests.benchmarks.common import markdown_table, publish
from tests.shared_data import genome_index


def bases(spans):
    return {position for start, end in Coverage(spans) for position in range(start, end)}


def compare(name):
    genome, annotation = inputs.plain_genome(name)
    ours, theirs = defaultdict(list), defaultdict(list)
    lengths = {id_of(header): len(letters) for header, letters in read_genome(genome)}
    for label in cdsift.parents(genome, annotation, ["coding"]).labels:
        locus = Locus.parse(label.locus)
        length = lengths[locus.sequence]
        ours[locus.sequence].append((locus.start, min(locus.end, length)))
        if locus.end > length:  # across the origin
            ours[locus.sequence].append((0, locus.end - length))
    # gffread stops at the gene rows of NCBI's GTF, whose transcript_id is empty.
    rows = [line for line in annotation.read_text().splitlines(True) if 'transcript_id ""' not in line]
    read = subprocess.run(["gffread"], input="".join(rows), capture_output=True, text=True, check=True)
    for line in read.stdout.splitlines():
        if (fields := line.split("\t"))[2:3] == ["CDS"]:
            theirs[fields[0]].append((int(fields[3]) - 1, int(fields[4])))

    counts, parsed = Counter(), Annotation(annotation)
    for sequence in ours.keys() | theirs.keys():
        our_bases, their_bases, features = (
            bases(ours[sequence]),
            bases(theirs[sequence]),
            parsed.pop(sequence),
        )

        def rows_of(keep, field, transcripts=features.transcripts):
            return bases(part[:2] for one in transcripts if keep(one) for part in getattr(one, field))

        counts["shared"] += len(our_bases & their_bases)
        only_theirs, only_ours = their_bases - our_bases, our_bases - their_bases
        causes = {
            "gffread only: pseudogenes": (
                only_theirs,
                rows_of(lambda one: one.is_pseudogene, "cds")
                | rows_of(lambda one: one.is_pseudogene, "stop_codons"),
            ),
            "gffread only: RNA genes": (only_theirs, rows_of(lambda one: one.is_noncoding_rna, "cds")),
            "gffread only: in no CDS row": (only_theirs, only_theirs - rows_of(bool, "cds")),
            "ours only: CDS rows that gffread drops": (
                only_ours,
                rows_of(bool, "cds") | rows_of(bool, "stop_codons"),
            ),
        }
        for cause, (differing, explained) in causes.items():
            counts[cause] += len(differing & explained)
            differing.difference_update(explained)
        counts["unexplained"] += len(only_theirs) + len(only_ours)
    return counts


if __name__ == "__main__":
    found = {row["name"]: compare(row["name"]) for row in genome_index()}
    causes = list(next(iter(found.values())))
    rows = [
        (
            cause,
            f"{sum(counts[cause] for counts in found.values()):,}",
            len(where) if len(where) > 6 or not where else ", ".join(where),
        )
        for cause in causes
        for where in [[name for name, counts in found.items() if counts[cause]]]
    ]
    publish("methods.md", "gffread", markdown_table(("Coding bases", "Count", "Genomes"), rows))

"""Full-size jobs on inputs made from the real ones, each at a tenth of the size too. They need 25 GB of disk."""

import re
import sys

from tests.benchmarks import inputs
from tests.benchmarks.common import markdown_table, publish, timed, work_folder
from tests.benchmarks.speed import peer_parents
from tests.shared_data import genome_files, genome_index

OUT = work_folder("scale")


def large_genome(copies):
    """Human chromosome 20 over and over, four copies to a chromosome, with each transcript twice or thrice."""
    source, annotation = inputs.plain_genome("human_chr20")
    letters = b"".join(source.read_bytes().splitlines()[1:])[:63_025_500]
    wrapped = b"".join(letters[start : start + 60] + b"\n" for start in range(0, len(letters), 60))
    rows = [line.split("\t") for line in annotation.read_text().splitlines(True) if line[0] != "#"]

    def write_genome(path):
        with path.open("wb") as file:
            for copy in range(copies):
                file.write((b"" if copy % 4 else b">chr%d\n" % (copy // 4)) + wrapped)

    def write_annotation(path):
        with path.open("w") as file:
            for copy in range(copies):
                shift = copy % 4 * len(letters)
                for twin in range(3 if copy % 4 == 0 else 2):
                    for _, source, kind, start, end, *middle, attributes in rows:
                        named = re.sub(r"(ID|Parent)=", rf"\1={copy}.{twin}.", attributes)
                        file.write(
                            "\t".join(
                                (
                                    f"chr{copy // 4}",
                                    source,
                                    kind,
                                    str(int(start) + shift),
                                    str(int(end) + shift),
                                    *middle,
                                    named,
                                )
                            )
                        )

    return inputs.once(f"genome-{copies}.fa", write_genome), inputs.once(
        f"genome-{copies}.gff3", write_annotation
    )


def assembly(contigs):
    rows = (f"read{n}\tx\tCDS\t101\t400\t.\t+\t0\tID=c{n}\n" for n in range(contigs))
    return inputs.reads(contigs, 500), inputs.once(
        f"contigs-{contigs}.gff3", lambda path: path.write_text("".join(rows))
    )


def reads(millions):
    def make(path):
        with path.open("wb") as file:
            for _ in range(millions):
                file.write(inputs.reads(1_000_000, 150, fastq=True).read_bytes())

    return inputs.once(f"reads-{millions}-million.fastq", make)


def matrix(species):
    """As in the paper, one species in seven is a eukaryote. The real genomes stand in for several each."""
    whole = [row for row in genome_index() if "GenBank records" not in row["assembly"]]
    pools = [
        [row["name"] for row in whole if (row["domain"] == "Eukaryota") == wanted] for wanted in (False, True)
    ]
    names = [
        pools[1][n // 7 % len(pools[1])] if n % 7 == 6 else pools[0][n % len(pools[0])]
        for n in range(species)
    ]
    sheet = "".join(
        "\t".join(map(str, (f"{name} {n}", *genome_files(name)))) + "\n" for n, name in enumerate(names)
    )
    (OUT / "samples.tsv").write_text("species\tgenome\tannotation\n" + sheet)
    (OUT / "matrix.yaml").write_text("experiment: cross-species\nsamples: samples.tsv\n")
    return OUT / "matrix.yaml"


TO, TWO = ("-o", OUT / "out"), ("--threads", 2)
JOBS = {
    "`gtf-to-parents`, 3 Gb and 3 million rows": (
        (5, 48),
        lambda n: ["gtf-to-parents", *large_genome(n), "-o", OUT / f"parents-{n}.fa"],
    ),
    "`fragment-sampler`, those parents": (
        (5, 48),
        lambda n: ["fragment-sampler", OUT / f"parents-{n}.fa", *TO],
    ),
    "`coding-score`, that genome": ((5, 48), lambda n: ["coding-score", large_genome(n)[0], *TO]),
    "`gtf-to-parents`, a million contigs": (
        (100_000, 1_000_000),
        lambda n: ["gtf-to-parents", *assembly(n), *TO],
    ),
    "`coding-score`, 20 million reads": ((2, 20), lambda n: ["coding-score", reads(n), *TO]),
    "`cdsift run`, 82 x 82 species, three profiles, two lengths, two processes": (
        (8, 82),
        lambda n: ["cdsift", "run", matrix(n), "-o", OUT / "matrix", *TWO],
    ),
}

if __name__ == "__main__":
    table = []
    for job, (sizes, command) in JOBS.items():
        tenth, full = (timed(*command(size), repeats=1, cores=2) for size in sizes)
        growth = full.seconds / tenth.seconds / (sizes[1] / sizes[0])
        table.append(
            (
                job,
                f"{tenth.seconds:.1f} s",
                f"{full.seconds:.1f} s",
                f"{growth:.2f}",
                f"{full.megabytes:,.0f} MB",
            )
        )
        print(*table[-1], file=sys.stderr)
    peer = peer_parents(*large_genome(48), repeats=1)
    table.insert(1, ("samtools + gffread + bedtools, the same", "", f"{peer:.1f} s", "", ""))
    publish(
        "speed.md",
        "scale",
        markdown_table(("Job", "A tenth", "Full size", "Time a unit, full / tenth", "Memory"), table),
    )
    for path in OUT.glob("parents-*.fa"):
        path.unlink()

"""Benchmark inputs, made once from the real genomes."""

import gzip
import random
import shutil

from tests.benchmarks.common import run, work_folder
from tests.shared_data import DATA, genome_files


def once(name, make):
    path = work_folder("inputs") / name
    if not path.exists():
        partial = path.with_name(f"partial-{name}")
        make(partial)
        partial.rename(path)
    return path


def plain_genome(name):
    """The genome and its annotation, uncompressed, as some peers need them."""

    def unpack(source):
        def make(path):
            with gzip.open(source) as packed, path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)

        return once(f"{name}.{source.stem}", make)

    return tuple(map(unpack, genome_files(name)))


def genome_text(name):
    lines = plain_genome(name)[0].read_text().splitlines()
    return "".join(line for line in lines if not line.startswith(">")).upper().replace("N", "")


def reads(count, length, fastq=False):
    """Random windows of a fungus and a bacterium."""

    def make(path):
        generator, sources = random.Random(1), [genome_text("u_maydis"), genome_text("s_enterica")]
        with path.open("w") as file:
            for number in range(count):
                source = sources[number % 2]
                start = generator.randrange(len(source) - length)
                text = source[start : start + length]
                file.write(
                    f"@read{number}\n{text}\n+\n{'I' * length}\n" if fastq else f">read{number}\n{text}\n"
                )

    return once(f"reads-{count}x{length}.{'fastq' if fastq else 'fa'}", make)


def made(name, *command):
    return once(name, lambda path: run(*command, "-o", path))


def parents(name, classes="coding,noncoding"):
    return made(
        f"{name}.{classes}.fa", "gtf-to-parents", *genome_files(name), "--species", name, "--classes", classes
    )


def fragments(length, count=2000):
    return made(
        f"fragments-{count}x{length}.fa",
        "fragment-sampler",
        parents("s_cerevisiae"),
        "--length",
        length,
        "--count",
        count,
    )


def profiles(length, count=2000):
    return made(f"profiles-{count}x{length}.tsv", "profile-eami", fragments(length, count))


def eaami_model():
    return made("eaami.json", "svm-train", profiles(1000))


def exons_and_introns():
    """12 Mb of whole human segments."""
    sources = (
        parents("human_chr20", "coding,intron"),
        "--coding",
        DATA / "human_transcripts" / "coding_exons.fa.gz",
    )
    whole = ("--whole", "--no-match-lengths", "--bases", 6_600_000)
    return made("exons-and-introns.fa", "fragment-sampler", *sources, *whole)

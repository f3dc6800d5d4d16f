"""Benchmark inputs, made once from the real genomes."""

import gzip
import random
import shutil

from tests.benchmarks.common import run, work_folder
from tests.shared_data import genome_files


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


def parents(name, classes="coding,noncoding"):
    return once(
        f"{name}.{classes}.fa",
        lambda path: run(
            "gtf-to-parents", *genome_files(name), "-o", path, "--species", name, "--classes", classes
        ),
    )


def fragments(length, count=2000):
    return once(
        f"fragments-{count}x{length}.fa",
        lambda path: run(
            "fragment-sampler", parents("s_cerevisiae"), "-o", path, "--length", length, "--count", count
        ),
    )


def profiles(length, count=2000):
    return once(
        f"profiles-{count}x{length}.tsv",
        lambda path: run("profile-eami", fragments(length, count), "-o", path),
    )


def eaami_model():
    return once("eaami.json", lambda path: run("svm-train", profiles(1000), "-o", path))

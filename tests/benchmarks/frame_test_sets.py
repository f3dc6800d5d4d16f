"""Reads and transcripts of the held-out genera, with the peers' scores. They are made once, and kept."""

import os
import pickle
import random
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

import cdsift
from cdsift.calling.training.genomes import MRNA
from cdsift.core.errors import InputError
from tests.benchmarks import frame_data, inputs, peers
from tests.benchmarks.common import run, work_folder
from tests.benchmarks.frame_data import TEST
from tests.builders import fasta, revcomp
from tests.shared_data import DATA

LENGTHS = (60, 100, 150, 250, 500, 1000)
PEER_LENGTHS = (100, 250)
MOST_RECORDS = 1500
FEWEST_RECORDS = 50
"""Both are of each class."""
ARCHAEA = ("Archaeoglobus", "Methanothermobacter", "Haloferax", "Pyrococcus", "Sulfolobus")
SECOND_OF_A_KIND = ("Halobacterium", "Halomicrobium", "Haloarcula", "Mannheimia", "Leishmania")
"""They are held out with a close relative, which stands for them."""
SMALL_SETS = {
    "phages": "Viruses",
    "eukaryotic_viruses": "Viruses",
    "plastids": "Organelles",
    "mitochondria": "Organelles",
}
TRANSCRIPT_GENERA = ("Homo", "Mus", "Drosophila", "Arabidopsis", "Bos", "Oryza")
CPAT_MODELS = {"Homo": "Human", "Mus": "Mouse", "Drosophila": "Fly"}


@dataclass
class Records:
    texts: list[str]
    is_coding: np.ndarray
    strands: np.ndarray | None = None
    phases: np.ndarray | None = None
    """Where the frame is known, and else -1."""
    peers: dict = field(default_factory=dict)

    def coding(self):
        rows = np.flatnonzero(self.is_coding)
        framing = (None, None) if self.phases is None else (self.strands[rows], self.phases[rows])
        return Records([self.texts[row] for row in rows], self.is_coding[rows], *framing)


def kept(name, make):
    path = work_folder("frame") / f"{name}.pickle"
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def labelled_groups(part):
    """The labelled segments of each genus or set of small genomes, by its kind and its name."""
    groups = defaultdict(list)
    for folder, species in frame_data.genome_sets().items():
        genus = species.split()[0]
        is_apart = genus in SECOND_OF_A_KIND or folder.name in frame_data.MIXED_SETS
        if frame_data.part_of_genus(genus) == part and not is_apart:
            is_eukaryote = folder.parent.name != "prokaryotes"
            kind = "Eukaryotes" if is_eukaryote else "Archaea" if genus in ARCHAEA else "Bacteria"
            groups[kind, genus] += frame_data.parents(folder, genus)
    for name, kind in SMALL_SETS.items():
        records = [record for own, record in frame_data.small_genome_records(name) if own == part]
        if records:
            groups[kind, name.replace("_", " ").capitalize()] = records
    return {key: cdsift.Labelled.from_records(records) for key, records in sorted(groups.items())}


def draw_reads(parents, length):
    """Windows on either strand, wholly inside a CDS or touching none; or None if there are too few."""
    try:
        drawn = cdsift.fragments(parents, length, MOST_RECORDS, seed=11, contiguous=True)
    except InputError:
        return None
    is_coding = np.array(drawn.classes) == "coding"
    if min(is_coding.sum(), (~is_coding).sum()) < FEWEST_RECORDS:
        return None
    reads = Records(
        [revcomp(text) if row % 2 else text for row, text in enumerate(drawn.sequences)],
        is_coding,
        np.where(np.arange(len(is_coding)) % 2, "-", "+"),
        np.array([-1 if label.phase is None else label.phase for label in drawn.labels]),
    )
    if length in PEER_LENGTHS:
        reads.peers["Pyrodigal"] = [peers.pyrodigal_scores(reads.texts)]
        reads.peers["FragGeneScanRs"] = list(peers.fraggenescan_scores(reads.texts, False))
    return reads


def read_sets(part):
    """By kind and genus, and then by length."""
    return kept(
        f"reads-{part}",
        lambda: {
            key: {length: reads for length in LENGTHS if (reads := draw_reads(parents, length))}
            for key, parents in labelled_groups(part).items()
        },
    )


def fly_mrnas():
    genome, annotation = inputs.plain_genome("d_melanogaster_2R")
    path = inputs.once(
        "fly-mrnas.fa", lambda path: run("gffread", "-C", "-w", path, "-g", genome, annotation)
    )
    return cdsift.read_sequences(path).sequences


def prebuilt_cpat(texts, species):
    """CDSIFT_CPAT_MODELS names a copy of the folder prebuilt_models from CPAT's repository."""
    files = {path.name.lower(): path for path in Path(os.environ["CDSIFT_CPAT_MODELS"]).iterdir()}
    return peers.cpat_model_scores(
        texts, files[f"{species}_hexamer.tsv".lower()], files[f"{species}_logitmodel.rdata".lower()]
    )


def trained_cpat(texts, mrnas, ncrnas):
    calls = cdsift.score(mrnas, strand="given")
    cds = [text[start:end] for text, start, end in zip(mrnas, calls.start, calls.end, strict=True)]
    paths = [work_folder("frame") / f"cpat-{name}.fa" for name in ("cds", "mrna", "ncrna")]
    for path, some in zip(paths, (cds, mrnas, ncrnas), strict=True):
        path.write_text(fasta(some))
    return peers.cpat_scores(texts, paths[0], paths[2], paths[1], paths[2])


def transcript_sets(part):
    """By genus: mRNAs and long non-coding RNAs, on their sense strand."""

    def make():
        found = defaultdict(lambda: ([], []))
        for own, (label, letters) in frame_data.transcript_records():
            if own == part and label.species.startswith(TRANSCRIPT_GENERA):
                found[label.species.split()[0]][label.class_name != MRNA].append(letters.tobytes().decode())
        if part == TEST:
            found["Drosophila"][0].extend(fly_mrnas())
        sets = {}
        for genus, (mrnas, ncrnas) in found.items():
            for some in (mrnas, ncrnas):
                random.Random(0).shuffle(some)
            texts = mrnas[:MOST_RECORDS] + ncrnas[:MOST_RECORDS]
            sets[genus] = Records(texts, np.arange(len(texts)) < len(mrnas[:MOST_RECORDS]))
            scores = sets[genus].peers
            scores["CPAT, human"] = scores["CPAT, own"] = [prebuilt_cpat(texts, "Human")]
            if genus in CPAT_MODELS and genus != "Homo":
                scores["CPAT, own"] = [prebuilt_cpat(texts, CPAT_MODELS[genus])]
            elif genus == "Arabidopsis":
                scores["CPAT, own"] = [trained_cpat(texts, mrnas[MOST_RECORDS:], ncrnas[MOST_RECORDS:])]
        return sets

    return kept(f"transcripts-{part}", make)


def aligned_reads(file, genome, preset):
    """Yield each read of the data that aligns, with its alignment's columns in minimap2's PAF format."""
    path = DATA / "reads" / file
    command = ["minimap2", "-t", "1", "-c", "--secondary=no", "-x", preset, genome, path]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    reads = cdsift.read_sequences(path)
    texts = {
        re.sub("/[12]$", "", label.id): text
        for label, text in zip(reads.labels, reads.sequences, strict=True)
    }
    for fields in map(str.split, lines):
        if text := texts.pop(re.sub("/[12]$", "", fields[0]), None):
            yield text, fields


def codon_places(name):
    """For each base of a one-sequence genome: -1 if it does not code, -2 if in doubt, or else 3 * strand + frame."""
    places = np.full(len(inputs.plain_genome(name)[0].read_bytes()), -2)
    for label, _ in frame_data.parents(DATA / "genomes" / name, name):
        locus = frame_data.Locus.parse(label.locus)
        if label.class_name != "coding":
            places[locus.start : locus.end] = -1
        elif label.phase is not None:
            is_forward = locus.strand == "+"
            frame = (locus.start + label.phase) % 3 if is_forward else 3 + (locus.end - label.phase) % 3
            places[locus.start : locus.end] = frame
    return places


def illumina_reads():
    """The real reads that align whole with no gap, and lie wholly inside a CDS or touch none."""
    name = "s_pneumoniae_r6"
    places = codon_places(name)
    rows = []
    for mate in ("R1", "R2"):
        for text, fields in aligned_reads(
            f"illumina_s_pneumoniae_{mate}.fq.gz", inputs.plain_genome(name)[0], "sr"
        ):
            start, end = int(fields[7]), int(fields[8])
            frame = places[start]
            if fields[-1] == f"cg:Z:{len(text)}M" and frame > -2 and (places[start:end] == frame).all():
                phase = (frame - start) % 3 if frame < 3 else (end - frame) % 3
                strand = "+" if (frame < 3) == (fields[4] == "+") else "-"
                rows.append((text, frame >= 0, strand, phase if frame >= 0 else -1))
    texts, *columns = zip(*rows, strict=True)
    reads = Records(list(texts), *map(np.array, columns))
    reads.peers["Pyrodigal"] = [peers.pyrodigal_scores(reads.texts)]
    reads.peers["FragGeneScanRs"] = list(peers.fraggenescan_scores(reads.texts, False))
    return reads


def long_reads(file, preset):
    """The real reads of E. coli whose alignment covers at least 300 coding bases."""
    places = codon_places("e_coli_k12")
    aligned = aligned_reads(file, inputs.plain_genome("e_coli_k12")[0], preset)
    return [text for text, fields in aligned if (places[int(fields[7]) : int(fields[8])] >= 0).sum() >= 300]

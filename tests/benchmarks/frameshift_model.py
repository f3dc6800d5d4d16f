"""Train the bundled frameshift model; or, given `held-out`, one that leaves out the test folds."""

import re
import sys

from cdsift.calling.frameshifts.model import BUNDLED, FrameshiftModel
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD
from cdsift.formats.sequences import read_genome
from cdsift.genes.training.genomes import Contig, Genome
from tests.benchmarks.common import work_folder
from tests.benchmarks.gene_data import all_genomes, fold_of
from tests.shared_data import DATA

TEST_FOLDS = ("test1", "test2")
MRNAS = {"cow": "Bos", "zebrafish": "Danio", "mouse": "Homo", "arabidopsis": "Arabidopsis", "rice": "Oryza"}


def mrnas():
    """A Genome for each species, whose contigs are mRNAs. Most have their longest ORF for a CDS, so it must be long."""
    for name, group in MRNAS.items():
        contigs = []
        for header, letters in read_genome(DATA / "transcripts" / f"{name}_transcripts" / "mrna.fa.gz"):
            span = re.search(r"(?:cds|orf)=(\d+)-(\d+)", header)
            if span and int(span[2]) - int(span[1]) > 450:
                gene = Gene(((int(span[1]) - 1, int(span[2])),), "+", STANDARD)
                contigs.append(Contig(letters, STANDARD, [gene], organism="eukaryote"))
        yield Genome(name, group, contigs[:: 1 + len(contigs) // 1000])


def train(path, left_out=()):
    from cdsift.genes.training.noise_judge import train_frameshift_model

    model = train_frameshift_model(
        *([one for one in own if fold_of(one) not in left_out] for own in (all_genomes(), mrnas())), seed=1
    )
    with path.open("wb") as stream:
        model.write(stream)


def held_out_model():
    path = work_folder("noisy") / "without_tests.npz"
    if not path.exists():
        train(path, TEST_FOLDS)
    return FrameshiftModel.read(path)


if __name__ == "__main__":
    held_out_model() if sys.argv[1:] else train(BUNDLED)

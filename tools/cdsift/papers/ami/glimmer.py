"""Glimmer's interpolated Markov model as a baseline."""

import math
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.dna import Sequences
from cdsift.core.errors import CdsiftError
from cdsift.core.genetic_code import BACTERIAL
from cdsift.datasets.folds import Examples, FoldPlan

_DEBIAN_FOLDER = "/usr/lib/tigr-glimmer"
_NATS_A_STOP = math.log(1 / 64 / 1e-20)


def find_program(name: str) -> str:
    """Return the path of one of Glimmer's programs. Raises CdsiftError if it is not installed."""
    found = shutil.which(name, path=os.pathsep.join((os.environ.get("PATH", ""), _DEBIAN_FOLDER)))
    if found is None:
        raise CdsiftError(
            f"Glimmer's {name} is not on PATH; install Debian's tigr-glimmer or Bioconda's glimmer"
        )
    return found


def _run(program: str, arguments: Sequence[str | Path], stdin: bytes = b"") -> None:
    finished = subprocess.run(
        [find_program(program), *arguments], input=stdin, capture_output=True, check=False
    )
    if finished.returncode:
        raise CdsiftError(
            f"Glimmer's {program} failed: {finished.stderr.decode(errors='replace').strip()[-300:]}"
        )


def _numbered_fasta(sequences: Sequences) -> bytes:
    return "".join(f">{row}\n{text}\n" for row, text in enumerate(sequences.texts())).encode()


def train(coding: Sequences) -> bytes:
    """Return the model that build-icm makes from coding sequences."""
    with tempfile.TemporaryDirectory(prefix="cdsift-") as folder:
        model = Path(folder, "model.icm")
        _run("build-icm", ["-r", model], _numbered_fasta(coding))
        return model.read_bytes()


def _stop_codon_bonus(text: str) -> float:
    """What in-frame stop codons add to a raw score, which is in hundredths of a nat a base.

    Glimmer takes each sequence for a gene that ends at its last base. Its background model gives a stop codon
    in that frame the chance 1e-20, so each counts hugely in favour of coding, and non-coding DNA would win.
    """
    starts = range(3 + len(text) % 3, len(text) - 5, 3)
    stops = sum(text[start : start + 3] in BACTERIAL.stops for start in starts)
    return 100 * _NATS_A_STOP * stops / max(len(text) - 6, 1)


def score(sequences: Sequences, model: bytes) -> Floats:
    """Return the "Raw" column of the .detail file, without the bonus for stop codons."""
    scores = np.full(len(sequences), np.nan)
    with tempfile.TemporaryDirectory(prefix="cdsift-") as folder:
        fasta = Path(folder, "sequences.fa")
        fasta.write_bytes(_numbered_fasta(sequences))
        icm = Path(folder, "model.icm")
        icm.write_bytes(model)
        _run("glimmer3", ["-M", fasta, icm, Path(folder, "run")])
        for line in Path(folder, "run.detail").read_text().splitlines():
            fields = line.split()
            if len(fields) > 5 and fields[0].isdecimal():
                scores[int(fields[0])] = float(fields[5])
    return scores - [_stop_codon_bonus(text) for text in sequences.texts()]


def cross_validate(sequences: Sequences, examples: Examples, plan: FoldPlan) -> Floats:
    """Return out-of-fold scores, on the folds that the other models use."""
    folds = examples.folds(plan.folds, plan.seed)
    scores = np.empty(len(sequences))
    for fold in range(plan.folds):
        model = train(sequences[examples.is_positive & (folds != fold)])
        scores[folds == fold] = score(sequences[folds == fold], model)
    return scores

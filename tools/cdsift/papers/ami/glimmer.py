"""Glimmer's interpolated Markov model as a baseline."""

import math
import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import CdsiftError
from cdsift.datasets.folds import Examples

_DEBIAN_FOLDER = "/usr/lib/tigr-glimmer"
_STOPS = ("TAA", "TAG", "TGA")
_NATS_A_STOP = math.log(1 / 64 / 1e-20)


def find_program(name: str) -> str:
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


def train(sequences: Sequences, is_coding: Mask, model: Path) -> None:
    _run("build-icm", ["-r", model], _numbered_fasta(sequences[is_coding]))


def _stop_codon_bonus(text: str) -> float:
    """What in-frame stop codons add to a raw score, which is in hundredths of a nat a base.

    Glimmer takes each sequence for a gene that ends at its last base. Its background model gives a stop codon
    in that frame the chance 1e-20, so each counts hugely in favour of coding, and non-coding DNA would win.
    """
    stops = sum(text[start : start + 3] in _STOPS for start in range(3 + len(text) % 3, len(text) - 5, 3))
    return 100 * _NATS_A_STOP * stops / max(len(text) - 6, 1)


def score(sequences: Sequences, model: Path) -> Floats:
    """The "Raw" column of the .detail file, without the bonus for stop codons."""
    scores = np.full(len(sequences), np.nan)
    with tempfile.TemporaryDirectory(prefix="cdsift-") as folder:
        fasta = Path(folder, "sequences.fa")
        fasta.write_bytes(_numbered_fasta(sequences))
        _run("glimmer3", ["-M", fasta, model, Path(folder, "run")])
        for line in Path(folder, "run.detail").read_text().splitlines():
            fields = line.split()
            if len(fields) > 5 and fields[0].isdecimal():
                scores[int(fields[0])] = float(fields[5])
    return scores - [_stop_codon_bonus(text) for text in sequences.texts()]


def cross_validate(sequences: Sequences, examples: Examples, folds: int, seed: int, model: Path) -> Floats:
    """Out-of-fold scores, on the folds that the other models use."""
    fold_of = examples.folds(folds, seed)
    scores = np.empty(len(sequences))
    for fold in range(folds):
        train(sequences, examples.is_positive & (fold_of != fold), model)
        scores[fold_of == fold] = score(sequences[fold_of == fold], model)
    return scores

"""Find the CDS of transcripts and contigs: rank every open reading frame (ORF), and every start within it.

`model.py` has the numbers, `candidates.py` lists and describes the choices, `ranking.py` and `open_ends.py` weigh them,
and `finder.py` chooses.
The model is trained in `genes/training/orf_model.py`, as it shares the gene finder's loss.
"""

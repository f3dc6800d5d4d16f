"""Genes without introns: those of bacteria, archaea, viruses and organelles.

A first look lists the open reading frames and their starts. A draft network judges them by what all genomes share. Its
surest genes then teach each genome's own codons and start signals, with which a final network judges them again.
"""

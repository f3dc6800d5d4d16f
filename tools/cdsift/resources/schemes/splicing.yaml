# Triplets whose mean share is higher in four published sets of splicing enhancers than in three of silencers.
# Enhancers: RESCUE-ESE (Fairbrother 2002), INT3 (Caceres and Hurst 2013), PESE (Zhang and Chasin 2004), and ESRseq above 0 (Ke 2011).
# Silencers: FAS-ESS (Wang 2004), PESS (Zhang and Chasin 2004), and ESRseq below 0 (Ke 2011).
format_version: 1
name: "splicing"
level: 3
ones: [
  AAA, AAC, AAG, ACA, ACC, ACG, ACT, AGA, AGC, ATC, CAA, CAG, CCA, CCG, CCT, CGA, CGC, CGG, CGT,
  CTC, CTG, GAA, GAC, GAG, GAT, GCA, GCC, GCG, GGA, GTC, TCA, TCC, TCG, TGA, TGC
]

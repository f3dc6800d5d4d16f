# bamm-search --level 3 --order 10 --method swarm --restarts 16 --seed 1
# coding against intron, 29,682 sequences, 11,133,709 bp
# M 0.8220 on validation data, after trying 11,728 schemes
format_version: 1
name: "ba3"
level: 3
ones: [
  AAA, AAC, AAG, AAT, ACA, ACC, ACG, ACT, AGA, AGC, ATC, ATG, CAA, CAG, CAT, CCA, CCG, CCT, CGA,
  CGC, CGG, CGT, CTG, GAA, GAC, GAG, GAT, GCA, GCT, GGA, GGC, TAC, TCA, TCG, TGA, TGC, TGG, TTC
]

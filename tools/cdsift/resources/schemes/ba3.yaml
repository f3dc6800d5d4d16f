# bamm-search --level 3 --order 10 --method swarm --restarts 16 --seed 1
# coding against intron, 31,753 sequences, 20,763,270 bp
# M 0.8274 on validation data, after trying 11,536 schemes
format_version: 1
name: "ba3"
level: 3
ones: [
  AAA, AAC, AAG, AAT, ACA, ACC, ACG, ACT, AGA, AGC, ATC, ATG, CAA, CAC, CAG, CAT, CCA, CCG, CCT,
  CGA, CGC, CGG, CGT, CTA, CTG, GAA, GAC, GAG, GAT, GCA, GCG, GCT, GGA, TAC, TCA, TCG, TGA, TGC,
  TGG
]

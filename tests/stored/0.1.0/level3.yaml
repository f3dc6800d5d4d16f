# bamm-search --level 3 --order 3 --method swarm --restarts 1 --seed 1
# coding against noncoding, 200 sequences, 40,000 bp
# M 0.9476 on validation data, after trying 629 schemes
format_version: 1
name: "ba3_custom"
level: 3
ones: [
  AAC, AAG, ACA, ACC, ACG, AGA, AGC, AGG, ATC, CAA, CAC, CAG, CCC, CCT, CGA, CGC, CGT, CTA, CTC,
  CTG, GAA, GAC, GAT, GCA, GCC, GCT, GGA, GGC, GGG, GGT, GTC, GTG, GTT, TCA, TCC, TCG, TCT, TGA,
  TGC, TGG, TTG, TTT
]

# bamm-search --level 2 --order 10 --method exhaustive --restarts 16 --seed 1
# coding against intron, 29,682 sequences, 11,133,709 bp
# M 0.7939 on validation data, after trying 32,768 schemes
format_version: 1
name: "ba2"
level: 2
ones: [
  AT, CC, CT, GG, GT, TA, TC, TT
]

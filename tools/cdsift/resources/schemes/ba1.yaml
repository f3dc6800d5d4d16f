# bamm-search --level 1 --order 10 --method exhaustive --restarts 16 --seed 1
# coding against intron, 29,682 sequences, 11,133,709 bp
# M 0.7772 on validation data, after trying 8 schemes
format_version: 1
name: "ba1"
level: 1
ones: [
  G, T
]

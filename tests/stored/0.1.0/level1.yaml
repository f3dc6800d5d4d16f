# bamm-search --level 1 --order 3 --method exhaustive --restarts 1 --seed 1
# coding against noncoding, 200 sequences, 40,000 bp
# M 0.8037 on validation data, after trying 8 schemes
format_version: 1
name: "ba1_custom"
level: 1
ones: [
  C, G
]

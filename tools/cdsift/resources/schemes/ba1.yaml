# bamm-search --level 1 --order 10 --method exhaustive --restarts 16 --seed 1
# coding against intron, 31,753 sequences, 20,763,270 bp
# M 0.7735 on validation data, after trying 8 schemes
format_version: 1
name: "ba1"
level: 1
ones: [
  A, C
]

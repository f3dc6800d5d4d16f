# bamm-search --level 2 --order 10 --method exhaustive --restarts 16 --seed 1
# coding against intron, 31,753 sequences, 20,763,270 bp
# M 0.7936 on validation data, after trying 32,768 schemes
format_version: 1
name: "ba2"
level: 2
ones: [
  AA, AC, AG, AT, CA, CG, CT, GA, GC, TG
]

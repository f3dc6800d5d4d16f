# bamm-search --level 2 --order 3 --method exhaustive --restarts 1 --seed 1
# coding against noncoding, 200 sequences, 40,000 bp
# M 0.9075 on validation data, after trying 32,768 schemes
format_version: 1
name: "ba2_custom"
level: 2
ones: [
  AC, AG, CA, CG, CT, GA, GC, GG, TC, TG
]

experiment: cross-species
title: Coding DNA in a yeast, a human and an archaeon
samples: samples.tsv
profiles: [eaami, eami, ami]
lengths: [50, 100, 250, 1000]
count: 2000
seed: 1

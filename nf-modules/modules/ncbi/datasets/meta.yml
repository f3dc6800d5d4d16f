name: ncbi_datasets
description: Download an assembly and its annotation from NCBI
keywords: [ncbi, download, genome]
tools:
  - datasets:
      description: NCBI's command-line program for its Datasets service
      licence: [Public Domain]
input:
  - - meta:
        type: map
        description: A map with an `id`
    - accession:
        type: string
        description: An assembly accession, such as GCF_000011585.1
output:
  assembly:
    - - meta:
          type: map
          description: As in the input
      - genome.fna:
          type: file
          description: The genome
      - annotation.gff3:
          type: file
          description: Its annotation

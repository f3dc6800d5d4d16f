- doc: A yeast and an archaeon
  job:
    Genomes:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: yeast
          path: ../test-data/yeast.fa.gz
          filetype: fasta.gz
        - class: File
          identifier: archaeon
          path: ../test-data/archaeon.fa.gz
          filetype: fasta.gz
    Annotations:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: yeast
          path: ../test-data/yeast.gff3
          filetype: gff3
        - class: File
          identifier: archaeon
          path: ../test-data/archaeon.gff3
          filetype: gff3
    Fragments a class: 300
  outputs:
    Metrics:
      asserts:
        has_text_matching:
          expression: 'archaeon\tyeast\t100\tjoined\tdirect\t300\t300'

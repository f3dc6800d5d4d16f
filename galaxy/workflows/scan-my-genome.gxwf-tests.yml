- doc: A yeast excerpt
  job:
    Genome:
      class: File
      path: ../test-data/yeast.fa.gz
      filetype: fasta.gz
  outputs:
    Regions:
      asserts:
        has_text_matching:
          expression: '\t2953\tcoding_\d+\t\d+\t\+'

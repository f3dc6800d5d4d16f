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
          expression: '\t5984\t7814\t\S+\t\d+\t\+'
    Proteins:
      asserts:
        has_text_matching:
          expression: 'start=5985 end=7814 .*\nM[A-Z]{608}\n'

- doc: A human excerpt
  job:
    Genome:
      class: File
      path: ../test-data/human.fa.gz
      filetype: fasta.gz
    Annotation:
      class: File
      path: ../test-data/human.gff3
      filetype: gff3
  outputs:
    Metrics:
      asserts:
        has_text_matching:
          expression: 'stack_of_10-poly\t.*\tlength-matched\tcross-validation\t\d+\t\d+\t0\t'

- doc: A yeast excerpt
  job:
    Genome:
      class: File
      path: ../test-data/yeast.fa.gz
      filetype: fasta.gz
    Annotation:
      class: File
      path: ../test-data/yeast.gff3
      filetype: gff3
    Fragments a class: 300
  outputs:
    Metrics:
      asserts:
        has_text_matching:
          expression: '\neami-svm\t.*\t100\tjoined\tcross-validation\t300\t300\t0\t'

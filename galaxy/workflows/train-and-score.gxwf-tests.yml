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
    Sequences:
      class: File
      path: ../test-data/fragments.fa
      filetype: fasta
    Fragments a class: 300
  outputs:
    Calls:
      asserts:
        has_text_matching:
          expression: '\ncoding_200_\d+\t200\t[\d.]+\tcoding\t\+'

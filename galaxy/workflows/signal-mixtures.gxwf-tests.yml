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
          expression: 'ar_paired_p6\+hybrid-gmm\t.*\nar_paired_p6-gmm\t.*\nhybrid-gmm\t'

- doc: Simulated pairs
  job:
    First reads:
      class: File
      path: ../test-data/pairs_1.fastq.gz
      filetype: fastqsanger.gz
    Second reads:
      class: File
      path: ../test-data/pairs_2.fastq.gz
      filetype: fastqsanger.gz
  outputs:
    Coding second reads:
      decompress: true
      asserts:
        has_text_matching:
          expression: '@methanosarcina_\d+ 2:N:0:1\n[ACGT]{150}\n\+\nF{150}'
    Peptides:
      asserts:
        has_text_matching:
          expression: '>methanosarcina_\d+/2 start='
    Coding share:
      asserts:
        has_text:
          text: '"records": 80'

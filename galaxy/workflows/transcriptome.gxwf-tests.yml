- doc: Yeast transcripts
  job:
    Transcripts:
      class: File
      path: ../test-data/transcripts.fa
      filetype: fasta
  outputs:
    Proteins:
      asserts:
        has_text_matching:
          expression: '>coding_\d+ start=\d+ end=\d+ strand=\+ partial=none.*\nM[A-Z]{100}'
    Non-coding transcripts:
      asserts:
        has_text:
          text: '>noncoding_'

- doc: Yeast fragments
  job:
    Sequences:
      class: File
      path: ../test-data/fragments.fa
      filetype: fasta
  outputs:
    Translations:
      asserts:
        has_text_matching:
          expression: '>coding_200_\d+ start=\d end=\d+ strand=\+.*\n[A-Z]{60}'

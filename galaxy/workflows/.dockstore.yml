version: 1.2
workflows:
  - name: cross-species
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /cross-species.gxwf.yml
    testParameterFiles:
      - /cross-species.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: markov-stack
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /markov-stack.gxwf.yml
    testParameterFiles:
      - /markov-stack.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: metagenome-reads
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /metagenome-reads.gxwf.yml
    testParameterFiles:
      - /metagenome-reads.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: scan-my-genome
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /scan-my-genome.gxwf.yml
    testParameterFiles:
      - /scan-my-genome.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: signal-mixtures
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /signal-mixtures.gxwf.yml
    testParameterFiles:
      - /signal-mixtures.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: train-and-score
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /train-and-score.gxwf.yml
    testParameterFiles:
      - /train-and-score.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: transcriptome
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /transcriptome.gxwf.yml
    testParameterFiles:
      - /transcriptome.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: which-reads-code
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /which-reads-code.gxwf.yml
    testParameterFiles:
      - /which-reads-code.gxwf-tests.yml
    authors:
      - name: The cdsift developers
  - name: within-species
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /within-species.gxwf.yml
    testParameterFiles:
      - /within-species.gxwf-tests.yml
    authors:
      - name: The cdsift developers

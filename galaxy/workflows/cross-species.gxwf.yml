class: GalaxyWorkflow
label: "cdsift: compare across species"
doc: Train on each species and test on every other. The names of the genomes in their collection become the species.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  Genomes:
    doc: One for each species.
    position: {left: 0, top: 0}
    type: collection
    collection_type: list
    format: [fasta, fasta.gz]
  Annotations:
    doc: In the same order as the genomes.
    position: {left: 0, top: 120}
    type: collection
    collection_type: list
    format: [gtf, gff3, gff, gff3.gz]
  Fragment length:
    doc: In bases.
    position: {left: 0, top: 240}
    type: text
    default: "100"
  Fragments a class:
    doc: Fewer are drawn if no more fit.
    position: {left: 0, top: 360}
    type: int
    default: 2000
  Profile:
    doc: eami is best below about 250 bp, and eaami above.
    position: {left: 0, top: 480}
    type: text
    default: eami
    restrictOnConnections: true
  Seed:
    doc: The same seed gives the same result.
    position: {left: 0, top: 600}
    type: int
    default: 1
outputs:
  Models:
    outputSource: Train/model
  Metrics:
    outputSource: Report/metrics
  Figures:
    outputSource: Report/figures
  Report page:
    outputSource: Report/report
steps:
  Label:
    doc: Cut each genome into coding and non-coding segments.
    position: {left: 300, top: 0}
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genomes
      annotation: Annotations
    state:
      genome:
        source: "history"
      species: null  # default
      classes: ["coding", "noncoding"]  # default
      advanced:
        protocol: "default"  # default
  Sample:
    doc: Draw fragments that do not overlap.
    position: {left: 600, top: 0}
    tool_id: cdsift_fragment_sampler
    tool_version: 0.1.0+galaxy0
    in:
      source|parents: Label/parents
      draw|length: Fragment length
      draw|count: Fragments a class
      advanced|seed: Seed
    state:
      source:
        kind: "parents"
      draw:
        kind: "fixed"
        contiguous: false  # default
      advanced:
        classes: null  # default
        species: null  # default
        min_groups: 0  # default
  Describe:
    doc: Compute the profile of each fragment.
    position: {left: 900, top: 0}
    tool_id: cdsift_profile_eami
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      profile: Profile
    state:
      advanced:
        min_lag: 1  # default
        max_lag: 16  # default
  Train:
    doc: Train a linear SVM, and cross-validate it by gene.
    position: {left: 1200, top: 0}
    tool_id: cdsift_svm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Describe/profiles
      advanced|seed: Seed
    state:
      more_tables: null  # default
      base_model: null  # default
      classifier: "svm"  # default
      kernel: "linear"  # default
      advanced:
        best: null  # default
        cost: null  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Test:
    doc: Apply all the models to each species' fragments, in one job a species.
    position: {left: 1500, top: 0}
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      model: Train/model
    state:
      mates: null  # default
      transcripts: null  # default
      prior: "0.5"  # default
      extras: null  # default
      advanced:
        genetic_code: "auto"  # default
        strand: "given"
        scores_only: true
  Report:
    doc: Draw the matrix. Its diagonal comes from cross-validation.
    position: {left: 1800, top: 0}
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: Train/scores
      more_tables: Test/scores
    state:
      profiles: null  # default
      scan:
        genome: null  # default
        annotation: null  # default
      advanced:
        title: null  # default
        threshold: null  # default
        classes: null  # default

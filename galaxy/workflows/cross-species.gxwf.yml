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
    type: collection
    collection_type: list
    format: [fasta, fasta.gz]
  Annotations:
    doc: In the same order as the genomes.
    type: collection
    collection_type: list
    format: [gtf, gff3, gff, gff3.gz]
  Fragment length:
    doc: In bases.
    type: text
    default: "100"
  Fragments a class:
    doc: Fewer are drawn if no more fit.
    type: int
    default: 2000
  Profile:
    doc: eami is best below about 250 bp, and eaami above.
    type: text
    default: eami
    restrictions: [eaami, eami, ami]
  Seed:
    doc: The same seed gives the same result.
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
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genomes
      annotation: Annotations
    state:
      genome:
        source: history
  Sample:
    doc: Draw fragments that do not overlap.
    tool_id: cdsift_fragment_sampler
    tool_version: 0.1.0+galaxy0
    in:
      source|parents: Label/parents
      draw|length: Fragment length
      draw|count: Fragments a class
      advanced|seed: Seed
    state:
      source:
        kind: parents
      draw:
        kind: fixed
  Describe:
    doc: Compute the profile of each fragment.
    tool_id: cdsift_profile_eami
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      profile: Profile
  Train:
    doc: Train a linear SVM, and cross-validate it by gene.
    tool_id: cdsift_svm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Describe/profiles
      advanced|seed: Seed
  Test:
    doc: Apply all the models to each species' fragments, in one job a species.
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      model: Train/model
    state:
      advanced:
        strand: forward
        scores_only: true
  Report:
    doc: Draw the matrix. Its diagonal comes from cross-validation.
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: Train/scores
      more_tables: Test/scores

class: GalaxyWorkflow
label: "cdsift: compare signal features with Gaussian mixtures"
doc: Compare autoregressive features, the period-3 hybrid, and both together, at one order and window.
license: MIT
release: "0.1.0"
creator:
  - class: Organization
    name: The cdsift developers
inputs:
  Genome:
    doc: The assembly.
    type: data
    format: [fasta, fasta.gz]
  Annotation:
    doc: GTF or GFF3 for the same assembly.
    type: data
    format: [gtf, gff3, gff, gff3.gz]
  Window:
    doc: The fragment length, in bases.
    type: text
    default: "100"
  Order:
    doc: How many earlier bases predict the next.
    type: int
    default: 6
  Fragments a class:
    doc: Fewer are drawn if no more fit.
    type: int
    default: 2000
  Seed:
    doc: The same seed gives the same result.
    type: int
    default: 1
outputs:
  Model:
    outputSource: Train on both/model
  Metrics:
    outputSource: Report/metrics
  Figures:
    outputSource: Report/figures
  Report page:
    outputSource: Report/report
steps:
  Label:
    doc: Cut the genome into labelled segments.
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genome
      annotation: Annotation
    state:
      genome:
        source: history
  Sample:
    doc: Draw fragments that do not overlap.
    tool_id: cdsift_fragment_sampler
    tool_version: 0.1.0+galaxy0
    in:
      source|parents: Label/parents
      draw|length: Window
      draw|count: Fragments a class
      advanced|seed: Seed
    state:
      source:
        kind: parents
      draw:
        kind: fixed
  AR:
    doc: Compute the autoregressive coefficients.
    tool_id: cdsift_profile_ar
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      order: Order
    state:
      features: [ar]
  Train on AR:
    doc: Fit a mixture to each class.
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: AR/profiles
      advanced|seed: Seed
  Hybrid:
    doc: Compute the period-3 measures.
    tool_id: cdsift_profile_ar
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      order: Order
    state:
      features: [hybrid]
  Train on Hybrid:
    doc: Fit a mixture to each class.
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Hybrid/profiles
      advanced|seed: Seed
  Train on both:
    doc: Fit mixtures to the joined features.
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: AR/profiles
      more_tables: Hybrid/profiles
      advanced|seed: Seed
  Report:
    doc: Compare the three.
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: [Train on AR/scores, Train on Hybrid/scores, Train on both/scores]

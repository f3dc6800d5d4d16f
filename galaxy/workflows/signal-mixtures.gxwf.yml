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
    position: {left: 0, top: 0}
    type: data
    format: [fasta, fasta.gz]
  Annotation:
    doc: GTF or GFF3 for the same assembly.
    position: {left: 0, top: 120}
    type: data
    format: [gtf, gff3, gff, gff3.gz]
  Window:
    doc: The fragment length, in bases.
    position: {left: 0, top: 240}
    type: text
    default: "100"
  Order:
    doc: How many earlier bases predict the next.
    position: {left: 0, top: 360}
    type: int
    default: 6
  Fragments a class:
    doc: Fewer are drawn if no more fit.
    position: {left: 0, top: 480}
    type: int
    default: 2000
  Seed:
    doc: The same seed gives the same result.
    position: {left: 0, top: 600}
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
    position: {left: 300, top: 0}
    tool_id: cdsift_gtf_to_parents
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genome
      annotation: Annotation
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
      draw|length: Window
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
  AR:
    doc: Compute the autoregressive coefficients.
    position: {left: 900, top: 0}
    tool_id: cdsift_profile_ar
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      order: Order
    state:
      features: ["ar"]
      advanced:
        mapping: "paired"  # default
        window: null  # default
        step: 1  # default
        model: null  # default
  Train on AR:
    doc: Fit a mixture to each class.
    position: {left: 1200, top: 0}
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: AR/profiles
      advanced|seed: Seed
    state:
      more_tables: null  # default
      base_model: null  # default
      advanced:
        components: null  # default
        max_components: 16  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Hybrid:
    doc: Compute the period-3 measures.
    position: {left: 900, top: 420}
    tool_id: cdsift_profile_ar
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sample/fragments
      order: Order
    state:
      features: ["hybrid"]
      advanced:
        mapping: "paired"  # default
        window: null  # default
        step: 1  # default
        model: null  # default
  Train on Hybrid:
    doc: Fit a mixture to each class.
    position: {left: 1200, top: 420}
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: Hybrid/profiles
      advanced|seed: Seed
    state:
      more_tables: null  # default
      base_model: null  # default
      advanced:
        components: null  # default
        max_components: 16  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Train on both:
    doc: Fit mixtures to the joined features.
    position: {left: 1200, top: 840}
    tool_id: cdsift_gmm_train
    tool_version: 0.1.0+galaxy0
    in:
      table: AR/profiles
      more_tables: Hybrid/profiles
      advanced|seed: Seed
    state:
      base_model: null  # default
      advanced:
        components: null  # default
        max_components: 16  # default
        classes: null  # default
        name: null  # default
        folds: 5  # default
  Report:
    doc: Compare the three.
    position: {left: 1500, top: 0}
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: [Train on AR/scores, Train on Hybrid/scores, Train on both/scores]
    state:
      more_tables: null  # default
      profiles: null  # default
      scan:
        genome: null  # default
        annotation: null  # default
      advanced:
        title: null  # default
        threshold: null  # default
        classes: null  # default

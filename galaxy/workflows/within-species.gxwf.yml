class: GalaxyWorkflow
label: "cdsift: evaluate within a species"
doc: Measure how well AMI profiles tell coding from non-coding DNA in one annotated genome.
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
  Model:
    outputSource: Train/model
  Metrics:
    outputSource: Report/metrics
  Figures:
    outputSource: Report/figures
  Report page:
    outputSource: Report/report
steps:
  Label:
    doc: Cut the genome into coding and non-coding segments.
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
  Report:
    doc: Measure accuracy and draw the figures.
    tool_id: cdsift_roc_report
    tool_version: 0.1.0+galaxy0
    in:
      tables: Train/scores
      profiles: Describe/profiles

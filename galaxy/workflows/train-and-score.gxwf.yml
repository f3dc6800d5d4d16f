class: GalaxyWorkflow
label: "cdsift: train on a genome, then score my sequences"
doc: Train a model on an annotated genome, and call your own sequences with it.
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
  Sequences:
    doc: Reads or contigs to call. Set the fragment length to about their length.
    position: {left: 0, top: 240}
    type: data
    format: [fasta, fasta.gz, fastq, fastq.gz, unsorted.bam]
  Fragment length:
    doc: In bases.
    position: {left: 0, top: 360}
    type: text
    default: "100"
  Fragments a class:
    doc: Fewer are drawn if no more fit.
    position: {left: 0, top: 480}
    type: int
    default: 2000
  Profile:
    doc: eami is best below about 250 bp, and eaami above.
    position: {left: 0, top: 600}
    type: text
    default: eami
    restrictOnConnections: true
  Seed:
    doc: The same seed gives the same result.
    position: {left: 0, top: 720}
    type: int
    default: 1
outputs:
  Model:
    outputSource: Train/model
  Calls:
    outputSource: Score/scores
steps:
  Label:
    doc: Cut the genome into coding and non-coding segments.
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
  Score:
    doc: Call each sequence, trying both strands.
    position: {left: 1500, top: 0}
    tool_id: cdsift_coding_score
    tool_version: 0.1.0+galaxy0
    in:
      sequences: Sequences
      model: Train/model
    state:
      mates: null  # default
      transcripts: null  # default
      prior: "0.5"  # default
      extras: null  # default
      advanced:
        genetic_code: "auto"  # default
        strand: "both"  # default
        scores_only: false  # default

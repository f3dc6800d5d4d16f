class: GalaxyWorkflow
label: "cdsift: scan my genome"
doc: Find the genes and proteins of any genome or assembly, with no training.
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
outputs:
  Genes:
    outputSource: Scan/gff
  Proteins:
    outputSource: Scan/proteins
  Coding sequences:
    outputSource: Scan/cds
  Regions:
    outputSource: Scan/regions
  Track:
    outputSource: Scan/track
  Picture:
    outputSource: Scan/plot
steps:
  Scan:
    doc: Adapt to the genome, and then find its genes.
    position: {left: 300, top: 0}
    tool_id: cdsift_coding_scan
    tool_version: 0.1.0+galaxy0
    in:
      genome|fasta: Genome
    state:
      genome:
        source: "history"
      extras: ["gff", "proteins", "cds", "track", "plot"]
      locus: null  # default
      annotation: null  # default
      advanced:
        organism: "auto"  # default
        genetic_code: "auto"  # default
        circular: false  # default
        model: null  # default
        no_adapt: false  # default
        window: null  # default
        step: null  # default
        strand: "both"  # default

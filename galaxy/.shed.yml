name: cdsift
owner: cdsift
description: Tell protein-coding from non-coding DNA with no alignment or reading frame
long_description: |
  cdsift scores reads, contigs and transcripts, and scans genomes, for protein-coding sequence.
  It also trains and compares classifiers on any annotated genome.
type: unrestricted
categories:
  - Sequence Analysis
  - Genome annotation
exclude:
  - complete_workflows.py
  - serve.py
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "Wrapper for {{ tool_name }}"
suite:
  name: suite_cdsift
  description: The cdsift tools

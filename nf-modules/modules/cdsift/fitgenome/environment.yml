channels:
  - conda-forge
  - bioconda
dependencies:
  - bioconda::cdsift=0.1.0

channels:
  - conda-forge
dependencies:
  - conda-forge::ncbi-datasets-cli
  - conda-forge::unzip

{% set version = "0.1.0" %}

package:
  name: cdsift
  version: {{ version }}

source:
  # For Bioconda, replace this with the url and sha256 of a release.
  path: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vvv
  entry_points:
    - cdsift = cdsift.cli.main:main
    - gtf-to-parents = cdsift.cli.gtf_to_parents:app
    - fragment-sampler = cdsift.cli.fragment_sampler:app
    - profile-eami = cdsift.cli.profile_eami:app
    - profile-ar = cdsift.cli.profile_ar:app
    - svm-train = cdsift.cli.svm_train:app
    - gmm-train = cdsift.cli.gmm_train:app
    - bamm-search = cdsift.cli.bamm_search:app
    - bamm-train = cdsift.cli.bamm_train:app
    - frame-train = cdsift.cli.frame_train:app
    - coding-score = cdsift.cli.coding_score:app
    - coding-scan = cdsift.cli.coding_scan:app
    - roc-report = cdsift.cli.roc_report:app
  run_exports:
    - {{ pin_subpackage("cdsift", max_pin="x.x") }}

requirements:
  host:
    - python >=3.10
    - hatchling >=1.27
    - pip
  run:
    - python >=3.10
    - biopython >=1.84
    - dnaio >=1.2
    - jinja2 >=3.1
    - matplotlib-base >=3.9
    - msgspec >=0.19
    - numba >=0.62
    - numpy >=2.0
    - onnxruntime >=1.20
    - pysam >=0.22
    - pyyaml >=6.0
    - rich >=13.0
    - scikit-learn >=1.7
    - threadpoolctl >=3.5
    - typer >=0.28,<0.29
    - xopen >=2.1

test:
  imports:
    - cdsift
  commands:
    - cdsift demo -o demo

about:
  license: MIT
  license_file: LICENSE
  summary: Tell protein-coding from non-coding DNA with no alignment, reading frame or related genome

#!/usr/bin/env bash
# Installs what the platform tests need: Debian packages, and the rest under build/. Run it as root.
set -euo pipefail
cd "$(dirname "$0")/../.."

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -qq -y --no-install-recommends \
    buildah chromium default-jre-headless fuse3 maven mmdebstrap munge podman qemu-user-static runc slurm-wlm \
    uidmap unzip >/dev/null

for part in engine parser; do
    pom=tests/platforms/nextflow/$part.xml
    if ! cmp -s "$pom" "build/nextflow/$part.xml"; then
        rm -rf "build/nextflow/$part"
        mvn --batch-mode --quiet --file "$pom" dependency:copy-dependencies -DoutputDirectory="$PWD/build/nextflow/$part"
        cp "$pom" build/nextflow/
    fi
done
install -D tests/platforms/nextflow/nextflow build/nextflow/bin/nextflow

if [ ! -x build/conda/bin/apptainer ]; then
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed, to install Apptainer and NCBI's datasets from conda-forge" >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$PWD/build/conda" --channel conda-forge apptainer ncbi-datasets-cli
fi

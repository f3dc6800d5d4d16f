# Build from the top of the repository: docker build -f containers/Dockerfile -t cdsift:0.1.0 .
# BASE may be any Debian image with Python 3.11 and its venv module.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends binutils
RUN python3 -m venv /opt/cdsift
ENV PATH=/opt/cdsift/bin:$PATH PIP_NO_CACHE_DIR=1
COPY containers/requirements.txt /source/
RUN pip install --no-compile --require-hashes --only-binary :all: -r /source/requirements.txt \
    && cd /opt/cdsift/lib/python3*/site-packages \
    && find matplotlib mpl_toolkits numba numpy scipy sklearn -type d -name tests -prune -exec rm -r {} + \
    && find . -type f \( -name '*.c' -o -name '*.h' -o -name '*.pyi' -o -name '*.pyx' -o -name '*.pxd' \) -delete \
    && find fontTools kiwisolver llvmlite numba -name '*.so' -exec strip --strip-unneeded {} +
# The image is read-only when it runs, so byte code, machine code and the list of fonts must be in it already.
RUN python -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/cdsift/lib
COPY pyproject.toml README.md LICENSE /source/
COPY tools /source/tools
COPY containers/precompile.py /source/
RUN pip install --no-compile --no-deps /source \
    && pip uninstall --yes pip setuptools \
    && python -m compileall -q -j 0 --invalidation-mode unchecked-hash /opt/cdsift/lib \
    && python /source/precompile.py

FROM ${BASE}
# Nextflow needs ps to measure its tasks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends procps \
    && apt-get clean \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m compileall -q -x '/(test|tests|lib2to3)/' "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')"
COPY --from=build /opt/cdsift /opt/cdsift
ENV PATH=/opt/cdsift/bin:$PATH LC_ALL=C.UTF-8
# Or ONNX Runtime would keep an identifier in the home folder, and report its use to Microsoft.
ENV ORT_DISABLE_TELEMETRY=1

LABEL org.opencontainers.image.title="cdsift" \
      org.opencontainers.image.description="Tell protein-coding from non-coding DNA with no alignment or reading frame" \
      org.opencontainers.image.version="0.1.0" \
      org.opencontainers.image.licenses="MIT" \
      software="cdsift" \
      software.version="0.1.0" \
      about.summary="Tell protein-coding from non-coding DNA with no alignment or reading frame" \
      about.license="SPDX:MIT"

CMD ["cdsift", "--help"]

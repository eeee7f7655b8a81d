ARG BASE=python:3.15-slim
FROM ${BASE}

# To build offline, put wheels in ./wheels and pass "--no-index --find-links /src/wheels".
ARG PIP_FLAGS=""
# --no-deps, because what these declare serves only hub downloads.
RUN --mount=type=bind,target=/src \
    python3 -m venv /opt/venv && \
    /opt/venv/bin/pip install --no-cache-dir --no-deps ${PIP_FLAGS} -r /src/requirements.txt

COPY --chmod=644 encoder.py router.py /
USER 65532:65532
ENV OPENBLAS_NUM_THREADS=1
ENTRYPOINT ["/opt/venv/bin/python", "/router.py"]

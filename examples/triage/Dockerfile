# onnxruntime has no build for Python 3.15.
ARG BASE=python:3.14-slim
FROM ${BASE}

# To build offline, put wheels in ./wheels and pass "--no-index --find-links /src/wheels".
ARG PIP_FLAGS=""
RUN --mount=type=bind,target=/src \
    python3 -m venv /opt/venv && \
    /opt/venv/bin/pip install --no-cache-dir --no-deps ${PIP_FLAGS} -r /src/requirements.txt

WORKDIR /app
COPY __init__.py pipeline.py server.py /app/triage/

# Last, so that every release shares the layers above.
ARG RELEASE
RUN echo "${RELEASE:?pass --build-arg RELEASE=r6}" > /app/triage/RELEASE && chmod -R a+rX /app

USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/opt/venv/bin/python", "-m", "triage.server"]

# One image holds the operator, the webhook, the pin check and the command line.
ARG BASE=python:3.15-slim

FROM ${BASE} AS dependencies
# To build offline, put wheels in wheels/ and pass "--no-index --find-links /src/wheels".
ARG PIP_FLAGS=""
ENV PATH=/tools/bin:$PATH UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
# The brackets make wheels/ optional.
COPY pyproject.toml uv.lock wheel[s] /src/wheels/
RUN python3 -m pip install --no-cache-dir ${PIP_FLAGS} --target /tools uv==0.14.1 \
 && uv export --quiet --project /src/wheels --frozen --no-default-groups --extra server --no-emit-project \
      --output-file /src/requirements.txt \
 && uv venv --python python3 /opt/modelseal \
 && uv pip install ${PIP_FLAGS} --python /opt/modelseal --require-hashes --requirement /src/requirements.txt

FROM dependencies AS application
ARG PIP_FLAGS=""
COPY . /src/project/
RUN uv pip install ${PIP_FLAGS} --python /opt/modelseal --prefix /application --no-deps /src/project

FROM ${BASE}
# The root filesystem is read-only at run time, and python:slim ships its standard library uncompiled.
RUN python3 -m compileall -q -j0 -x '/(tests?|lib2to3|site-packages)/' \
      "$(python3 -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
COPY --from=dependencies /opt/modelseal /opt/modelseal
COPY --from=application /application /opt/modelseal
ENV PATH=/opt/modelseal/bin:$PATH PYTHONUNBUFFERED=1
USER 65532:65532
CMD ["modelseal", "--help"]

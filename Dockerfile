FROM python:3.11-slim AS build
# Where CPU-only builds of torch are. The usual Linux build brings gigabytes of CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY constraints.txt .
RUN python -m venv /opt/askback \
 && /opt/askback/bin/pip install --constraint constraints.txt --no-deps --index-url "$TORCH_INDEX" torch
COPY . .
RUN /opt/askback/bin/pip install --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/askback /opt/askback
# A new volume takes its owner from the folder that it covers.
RUN useradd --uid 10001 --create-home askback \
 && install --directory --owner askback /data /data/models
USER 10001
WORKDIR /data
ENV PATH=/opt/askback/bin:$PATH \
    ASKBACK_HOST=0.0.0.0 \
    ASKBACK_PORT=8000 \
    ASKBACK_MODELS=/data/models \
    ASKBACK_STORE=sqlite:////data/sessions.db
EXPOSE 8000
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
  CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:%s/readyz' % os.environ['ASKBACK_PORT'])"]
ENTRYPOINT ["askback"]
CMD ["serve"]

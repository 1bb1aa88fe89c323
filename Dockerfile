FROM python:3.11-slim-bookworm AS build
WORKDIR /source

# The locked packages come first, so that a change to the code does not install them again.
COPY pyproject.toml requirements.lock ./
COPY scripts/lock.py scripts/
RUN python scripts/lock.py base local postgres > run.txt \
    && python scripts/lock.py build > build.txt \
    && python -m venv /opt/hearhear \
    && /opt/hearhear/bin/pip install --no-cache-dir --no-deps --require-hashes -r run.txt \
    && python -m venv tools \
    && tools/bin/pip install --no-cache-dir --no-deps --require-hashes -r build.txt

COPY README.md LICENSE ./
COPY hearhear hearhear
RUN tools/bin/hatchling build --target wheel \
    && /opt/hearhear/bin/pip install --no-cache-dir --no-deps dist/*.whl


FROM python:3.11-slim-bookworm
# llama.cpp needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home hearhear \
    && install -d -o hearhear -g hearhear /data
COPY --from=build /opt/hearhear /opt/hearhear
ENV PATH=/opt/hearhear/bin:$PATH \
    XDG_DATA_HOME=/data \
    XDG_CACHE_HOME=/data/cache
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["hearhear"]
CMD ["serve"]

ARG BASE
FROM ${BASE}

# Java's packages need the manual folder that slim images leave out.
ARG PACKAGES
RUN mkdir -p /usr/share/man/man1 \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $PACKAGES \
    && apt-get clean && rm -rf /var/lib/apt/lists/*

FROM debian:13-slim AS base
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update && apt-get install --yes --no-install-recommends curl
COPY . /source
RUN /source/run package && mkdir /opt/cerca && tar -xf /source/build/dist/*.tar.gz -C /opt/cerca --strip-components=1

FROM base
RUN useradd --uid 10001 --create-home --home-dir /data cerca
COPY --from=build /opt/cerca /opt/cerca
ENV PATH=/opt/cerca/bin:$PATH CERCA_HOST=0.0.0.0
USER 10001
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["cerca"]
CMD ["serve"]

# muss without the viewer. From the repository's root: docker build -f deploy/Dockerfile -t muss:local .
ARG RUST_IMAGE=rust:1.95-bookworm

FROM ${RUST_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --no-default-features --bin muss \
 && sh deploy/gather.sh target/release/muss /image

# deploy/image.sh builds this stage alone, around a binary that is already built.
FROM scratch
COPY --from=build /image /
ENV PATH=/usr/local/bin
WORKDIR /work
USER 10001:10001
EXPOSE 7700
# A world asks itself, and a node asks the world that MUSS_WORLD names.
HEALTHCHECK --interval=5s --timeout=10s --start-period=30s CMD ["muss", "status", "--json"]
ENTRYPOINT ["muss"]
CMD ["--help"]

# From the repository's root:
#   docker build -f deploy/Dockerfile --target cpu -t inktrace:cpu .
#   docker build -f deploy/Dockerfile --target gpu -t inktrace:gpu .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
# cgo brings NVML and the ONNX backend.
RUN --mount=type=cache,target=/root/.cache/go-build --mount=type=cache,target=/go/pkg/mod \
    CGO_ENABLED=1 go build -trimpath -o /inktrace ./cmd/inktrace

FROM nvidia/cuda:12.8.1-devel-ubuntu24.04 AS llama
# The build whose interface the llamacpp backend declares.
ARG LLAMA_BUILD=9222
RUN apt-get update && apt-get install --yes --no-install-recommends cmake git
RUN git clone --depth 1 --branch b${LLAMA_BUILD} https://github.com/ggml-org/llama.cpp /src
RUN cmake -S /src -B /build -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON \
      -DGGML_CUDA=ON -DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON \
      -DLLAMA_BUILD_COMMON=OFF -DCMAKE_EXE_LINKER_FLAGS=-Wl,--allow-shlib-undefined \
    && cmake --build /build --parallel "$(nproc)"

FROM nvidia/cuda:12.8.1-runtime-ubuntu24.04 AS gpu
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates libgomp1 && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner 65532 /home/nonroot
COPY --from=llama /build/bin/ /opt/llama/
COPY --from=build /inktrace /inktrace
# The utility capability brings NVML.
ENV INKTRACE_LIBRARY=/opt/llama NVIDIA_DRIVER_CAPABILITIES=compute,utility HOME=/home/nonroot
USER 65532:65532
ENTRYPOINT ["/inktrace"]

FROM gcr.io/distroless/base-debian12:nonroot AS cpu
COPY --from=build /inktrace /inktrace
ENTRYPOINT ["/inktrace"]

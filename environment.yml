name: cerca
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx_linux-64=15.3
  - sysroot_linux-64=2.28
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - mold=2.40
  - nodejs=24  # builds the console
  # Linters
  - clang-tools=22.1
  - clang-22=22.1  # the built-in headers that clang-tidy needs
  - shellcheck=0.11
  - ruff
  - mypy
  - types-pyyaml
  # Engine
  - h3=4.4
  - libhwy=1.4
  - libboost-devel=1.90
  - icu=78.3
  - fmt=12.1
  - nlohmann_json=3.12
  - libsqlite=3.53
  # PostgreSQL, whose server only the tests need; Firestore and Pub/Sub
  - libpqxx=8.0
  - postgresql=18.6
  - libgrpc=1.83
  # Learning to rank, CPU builds only
  - liblightgbm=4.7=cpu*
  - onnxruntime-cpp=1.24=*cpu
  - libonnx=1.22
  - libprotobuf=7.35
  # Command line, files and server
  - simdjson=4.6
  - cli11=2.7
  - indicators=2.3
  - libzip=1.12
  - expat=2.8
  - prometheus-cpp=1.3
  - python=3.12  # turns openapi.yaml into JSON, and runs the end-to-end tests
  - pyyaml=6
  # Tests and benchmarks
  - gtest=1.17
  - pytest
  - jsonschema
  - openpyxl
  - snowballstemmer=3.1  # the reference for stems
  - wrk=4.2

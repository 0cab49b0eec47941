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
  # Linters
  - clang-tools=22.1
  - clang-22=22.1  # the built-in headers that clang-tidy needs
  - shellcheck=0.11
  # Engine
  - h3=4.4
  - libhwy=1.4
  - libboost-devel=1.90
  - icu=78.3
  - fmt=12.1
  - nlohmann_json=3.12
  - libsqlite=3.54
  # Command line and files
  - simdjson=4.6
  - cli11=2.7
  - indicators=2.3
  - libgdal-core=3.13
  # Tests and benchmarks
  - gtest=1.17

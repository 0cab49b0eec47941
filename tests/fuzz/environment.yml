name: cerca-sanitizers
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Clang with libFuzzer and the sanitizers. The libraries and the C++ runtime are those of the top environment.yml.
  - clang-22=22.1
  - compiler-rt=22.1
  - llvm-tools=22.1  # llvm-symbolizer, which names the lines in a report

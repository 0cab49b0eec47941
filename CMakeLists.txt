cmake_minimum_required(VERSION 3.28)
project(cerca VERSION 0.1.0 DESCRIPTION "A search engine for local-service marketplaces" LANGUAGES CXX)

option(CERCA_BUILD_LEARNING "Build cerca::learn, which needs LightGBM and ONNX Runtime" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_TOOLS "Build the command line and server" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Designated initialisers leave members out on purpose. Fused arithmetic would make scores differ by processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)

include(cmake/dependencies.cmake)
add_subdirectory(src)

if(CERCA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

cmake_minimum_required(VERSION 3.28)
project(cerca VERSION 0.1.0 DESCRIPTION "A search engine for local-service marketplaces" LANGUAGES CXX)

if(NOT LINUX OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  message(FATAL_ERROR "cerca builds for Linux on x86-64, and this is ${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}")
endif()
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 15)
  message(FATAL_ERROR "cerca needs GCC 15, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}; see docs/library.md")
endif()

option(CERCA_BUILD_LEARNING "Build cerca::learn, which needs LightGBM and ONNX Runtime" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_FILES "Build cerca::files, which needs libzip and Expat" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_GOOGLE "Build cerca::google, which needs gRPC" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_TOOLS "Build the command line and server, and so all three of those" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CERCA_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

if(CERCA_BUILD_TOOLS)
  set(CERCA_BUILD_LEARNING ON)
  set(CERCA_BUILD_FILES ON)
  set(CERCA_BUILD_GOOGLE ON)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Designated initialisers leave members out on purpose. Fused arithmetic would make scores differ by processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off)
# The loader looks for each symbol in each library in turn, so Abseil's eighty must not be listed ahead of the rest.
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
add_subdirectory(src)
if(CERCA_INSTALL)
  include(cmake/install.cmake)
endif()

if(CERCA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()

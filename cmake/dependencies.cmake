# Read by the build, and by find_package(cerca) on an installed copy.
find_package(Boost 1.90 CONFIG REQUIRED COMPONENTS url)
find_package(fmt CONFIG REQUIRED)
find_package(h3 CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(libpqxx CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)

# H3's own file names a libm on the machine that built it.
set_target_properties(h3::h3 PROPERTIES INTERFACE_LINK_LIBRARIES m)

# AVX-512 with and without VBMI, AVX2, SSE4 and the SSE2 baseline are enough: each other target costs build time.
set(CERCA_HIGHWAY_TARGETS "HWY_DISABLED_TARGETS=(HWY_AVX10_2|HWY_AVX3_SPR|HWY_AVX3_ZEN4|HWY_SSSE3)")

if(CERCA_BUILD_LEARNING)
  find_library(LIGHTGBM_LIBRARY _lightgbm REQUIRED)
  if(NOT TARGET cerca::lightgbm)
    add_library(cerca::lightgbm UNKNOWN IMPORTED)
    set_target_properties(cerca::lightgbm PROPERTIES IMPORTED_LOCATION "${LIGHTGBM_LIBRARY}")
  endif()
  find_package(ONNX CONFIG REQUIRED)
  find_package(onnxruntime CONFIG REQUIRED)
endif()

if(CERCA_BUILD_FILES)
  find_package(expat CONFIG REQUIRED)
  find_package(libzip CONFIG REQUIRED)
endif()

if(CERCA_BUILD_GOOGLE)
  find_package(gRPC CONFIG REQUIRED)
endif()

if(CERCA_BUILD_TOOLS)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(indicators CONFIG REQUIRED)
  find_package(prometheus-cpp CONFIG REQUIRED)
  find_package(Python3 REQUIRED)
endif()

# The tests run the same studies, small.
file(GLOB study_sources CONFIGURE_DEPENDS "studies/*.cpp")
add_library(cerca_studies STATIC ${study_sources})
target_include_directories(cerca_studies PUBLIC .)
target_link_libraries(cerca_studies PUBLIC cerca_learn)
target_compile_options(cerca_studies PRIVATE -O1)

file(GLOB bench_sources CONFIGURE_DEPENDS "*.cpp")
add_executable(cerca_bench ${bench_sources})
target_link_libraries(cerca_bench PRIVATE cerca_api cerca_studies hwy::hwy)

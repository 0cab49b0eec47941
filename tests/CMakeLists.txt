find_package(GTest CONFIG REQUIRED)
find_package(Python3 REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS "*.cpp")
add_executable(cerca_tests ${test_sources})
target_link_libraries(cerca_tests PRIVATE cerca_google cerca_api cerca_files cerca_studies hwy::hwy h3::h3 GTest::gtest_main)
target_compile_definitions(cerca_tests PRIVATE ${CERCA_HIGHWAY_TARGETS})
# Optimising tests would take longer than running them.
target_compile_options(cerca_tests PRIVATE -O0)
set_source_files_properties(twin.cpp twin_words.cpp PROPERTIES COMPILE_OPTIONS -O1)

# Prints stems, for the test that holds them to Snowball's.
add_executable(cerca_stems stems/main.cpp)
target_link_libraries(cerca_stems PRIVATE cerca_words)

include(GoogleTest)
gtest_discover_tests(cerca_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600)

find_program(NPM_PROGRAM npm REQUIRED)
set(google_clients "${CMAKE_CURRENT_SOURCE_DIR}/google/node_modules/.package-lock.json")
add_custom_command(
  OUTPUT "${google_clients}"
  COMMAND "${NPM_PROGRAM}" ci --ignore-scripts --loglevel=error
  DEPENDS google/package-lock.json
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/google"
  COMMENT "Installing Google's clients, for the tests"
  VERBATIM)
add_custom_target(cerca_google_clients ALL DEPENDS "${google_clients}")

file(GLOB end_to_end CONFIGURE_DEPENDS "end_to_end/test_*.py")
foreach(file IN LISTS end_to_end)
  cmake_path(GET file STEM name)
  add_test(NAME end_to_end.${name} COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider "${file}")
  set_tests_properties(end_to_end.${name} PROPERTIES ENVIRONMENT "CERCA_BINARY=$<TARGET_FILE:cerca_cli>" TIMEOUT 900 COST 100)
endforeach()

# The same tests again, on PostgreSQL.
set(on_postgres Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end/postgres.py")
add_test(NAME on_postgres.library WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMAND ${on_postgres} $<TARGET_FILE:cerca_tests> --gtest_brief --gtest_filter=Store.*:Following.*:Durability.*:Concurrency.*:Writes.*:Priors.*:Log.*:Records.*)
add_test(NAME on_postgres.server WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/end_to_end"
  COMMAND ${on_postgres} "${Python3_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider test_api.py test_learning.py test_records.py test_tokens.py)
set_tests_properties(on_postgres.library on_postgres.server PROPERTIES
  ENVIRONMENT "CERCA_BINARY=$<TARGET_FILE:cerca_cli>" TIMEOUT 900 COST 100)

add_subdirectory(fuzz)

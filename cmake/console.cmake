# cerca_console: builds console/ into index.html, console.js and console.css, which the server embeds.
find_program(NPM_PROGRAM npm REQUIRED)

set(console_source "${PROJECT_SOURCE_DIR}/console")
set(console_packages "${console_source}/node_modules/.package-lock.json")
set(console_output "${CMAKE_CURRENT_BINARY_DIR}/console")
set(console_files "${console_output}/index.html" "${console_output}/console.js" "${console_output}/console.css")
file(GLOB_RECURSE console_inputs CONFIGURE_DEPENDS
  "${console_source}/src/*.ts" "${console_source}/src/*.tsx" "${console_source}/src/*.css" "${console_source}/src/*.svg")

add_custom_command(
  OUTPUT "${console_packages}"
  COMMAND "${NPM_PROGRAM}" ci --ignore-scripts --include=dev --loglevel=error
  DEPENDS "${console_source}/package-lock.json"
  WORKING_DIRECTORY "${console_source}"
  COMMENT "Installing the console's packages"
  VERBATIM)
add_custom_command(
  OUTPUT ${console_files}
  COMMAND "${NPM_PROGRAM}" run --silent build -- --outDir "${console_output}"
  DEPENDS "${console_packages}" ${console_inputs} "${console_source}/index.html" "${console_source}/vite.config.ts"
          "${console_source}/tsconfig.json"
  WORKING_DIRECTORY "${console_source}"
  COMMENT "Building the console"
  VERBATIM)
add_custom_target(cerca_console DEPENDS ${console_files})

if(CERCA_BUILD_TESTS)
  # This file is read before the top folder enables testing.
  enable_testing()
  add_test(NAME console COMMAND "${console_source}/tests/run.sh")
  set_tests_properties(console PROPERTIES
    ENVIRONMENT "CERCA_BINARY=$<TARGET_FILE:cerca_cli>" SKIP_RETURN_CODE 77 TIMEOUT 900 COST 200)
endif()

# cerca_sources(TARGET FOLDER used...): the folder's files may include only their own headers, include/cerca and
# those of the folders named. The build checks that, so this file is the map of what may depend on what.
function(cerca_sources target folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
  list(JOIN ARGN "," allowed)
  set(checker "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
  add_custom_command(
    OUTPUT ${folder}.checked
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/${folder}" "-DALLOWED=${allowed}" -P "${checker}"
    COMMAND "${CMAKE_COMMAND}" -E touch ${folder}.checked
    DEPENDS ${sources} "${checker}"
    COMMENT "Checking what ${folder} includes"
    VERBATIM)
  target_sources(${target} PRIVATE ${sources} ${folder}.checked)
  list(TRANSFORM ARGN PREPEND cerca_ OUTPUT_VARIABLE libraries)
  target_link_libraries(${target} PUBLIC ${libraries})
endfunction()

# While `export_set` is set, libraries are installed under that name.
function(cerca_export target)
  if(CERCA_INSTALL AND export_set)
    install(TARGETS ${target} EXPORT ${export_set} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endfunction()

# cerca_part(FOLDER [USES folder...] [LINKS library...]): each folder is one library.
function(cerca_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "USES;LINKS")
  add_library(cerca_${name} STATIC)
  cerca_sources(cerca_${name} ${name} ${part_USES})
  target_include_directories(cerca_${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
  target_compile_features(cerca_${name} PUBLIC cxx_std_23)
  target_link_libraries(cerca_${name} PUBLIC fmt::fmt Boost::headers PRIVATE ${part_LINKS})
  cerca_export(cerca_${name})
endfunction()

# What programs link, as cerca::NAME.
function(cerca_public name target)
  add_library(cerca::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
endfunction()

set(export_set cerca-targets)

# Small functions with no state.
cerca_part(text LINKS ICU::uc ICU::i18n nlohmann_json::nlohmann_json)
cerca_part(threads LINKS Threads::Threads)
cerca_part(codec USES text)
cerca_part(json USES text LINKS simdjson::simdjson Boost::url)
cerca_part(geo USES text LINKS h3::h3)
cerca_part(stats USES text)
cerca_part(hours USES text)
cerca_part(filter USES text)

# What the data is.
cerca_part(config USES geo stats text LINKS nlohmann_json::nlohmann_json)
cerca_part(schema USES codec config hours json text)
cerca_part(search_log USES codec geo json schema text)

# Searching, and storing. Only the engine sees both.
cerca_part(words USES config geo text threads LINKS nlohmann_json::nlohmann_json)
cerca_part(index USES config geo hours schema stats text threads words LINKS hwy::hwy)
cerca_part(forest LINKS hwy::hwy)
target_compile_definitions(cerca_index PRIVATE ${CERCA_HIGHWAY_TARGETS})
target_compile_definitions(cerca_forest PRIVATE ${CERCA_HIGHWAY_TARGETS})
cerca_part(feedback USES codec index search_log text)
cerca_part(search USES codec config feedback filter forest index json schema text threads words)
cerca_part(store USES codec text threads LINKS SQLite3::SQLite3 libpqxx::pqxx PostgreSQL::PostgreSQL)
cerca_part(engine USES codec config feedback forest geo index json schema search search_log stats store text threads words)

# From here on, a folder reaches the engine only through include/cerca.
cerca_part(analysis USES codec config schema stats text LINKS cerca_engine)
add_library(cerca_library INTERFACE)
target_link_libraries(cerca_library INTERFACE cerca_analysis cerca_engine)
cerca_export(cerca_library)
cerca_public(cerca cerca_library)

# cerca_component(FOLDER ...): a part that a program links only if it needs it.
function(cerca_component name)
  cerca_part(${name} ${ARGN})
  target_link_libraries(cerca_${name} PUBLIC cerca_library)
  cerca_public(${name} cerca_${name})
endfunction()

if(CERCA_BUILD_LEARNING)
  set(export_set cerca-learn-targets)
  cerca_part(synthetic USES config text)
  cerca_component(learn USES config forest json stats synthetic text
                  LINKS cerca::lightgbm ONNX::onnx_proto protobuf::libprotobuf onnxruntime::onnxruntime)
  # Under ThreadSanitizer, protobuf's headers give a message another size than its library was built with.
  set_source_files_properties(learn/onnx_format.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

# The adapters, side by side: each turns something from outside into public types.
if(CERCA_BUILD_FILES)
  set(export_set cerca-files-targets)
  cerca_component(files USES codec config json schema search_log text 
                  LINKS expat::expat libzip::zip nlohmann_json::nlohmann_json)
endif()

if(CERCA_BUILD_GOOGLE)
  set(export_set cerca-google-targets)
  cerca_component(google USES config json schema search_log text threads LINKS gRPC::grpc++ protobuf::libprotobuf)
  add_custom_command(
    OUTPUT generated/messages.pb.cc generated/messages.pb.h
    COMMAND protobuf::protoc --cpp_out=generated -I "${CMAKE_CURRENT_SOURCE_DIR}/google" messages.proto
    DEPENDS google/messages.proto
    VERBATIM)
  add_custom_target(cerca_messages DEPENDS generated/messages.pb.h)
  add_dependencies(cerca_google cerca_messages)
  target_sources(cerca_google PRIVATE generated/messages.pb.cc)
  # Abseil is built for release, and lacks a function that its headers call in any other build.
  set_source_files_properties(google/channel.cpp PROPERTIES COMPILE_OPTIONS "-DNDEBUG;-fno-sanitize=thread")
  set_source_files_properties(google/wire.cpp "${CMAKE_CURRENT_BINARY_DIR}/generated/messages.pb.cc"
                              PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
  target_include_directories(cerca_google SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
endif()

if(NOT CERCA_BUILD_TOOLS)
  return()
endif()
unset(export_set)

cerca_part(api USES json schema text LINKS cerca_library)

# The front ends.
cerca_part(server USES api codec json text threads LINKS prometheus-cpp::core)
target_link_libraries(cerca_server PUBLIC cerca::files cerca::google cerca::learn)

# Asio has fences, which ThreadSanitizer says it cannot follow.
target_compile_options(cerca_server PRIVATE -Wno-tsan)

add_custom_command(
  OUTPUT openapi.json
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/scripts/yaml_to_json.py" "${CMAKE_CURRENT_SOURCE_DIR}/server/openapi.yaml" openapi.json
  DEPENDS server/openapi.yaml
  VERBATIM)
add_custom_target(cerca_openapi DEPENDS openapi.json)
include("${PROJECT_SOURCE_DIR}/cmake/console.cmake")
add_dependencies(cerca_server cerca_openapi cerca_console)
set_source_files_properties(server/console_routes.cpp PROPERTIES OBJECT_DEPENDS "${console_files}")
target_compile_options(cerca_server PRIVATE "--embed-dir=${CMAKE_CURRENT_BINARY_DIR}")

add_executable(cerca_cli)
cerca_sources(cerca_cli cli api json server text threads)
set_target_properties(cerca_cli PROPERTIES OUTPUT_NAME cerca INSTALL_RPATH_USE_LINK_PATH ON)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS CERCA_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)
target_link_libraries(cerca_cli PRIVATE CLI11::CLI11 indicators::indicators)
if(CERCA_INSTALL)
  install(TARGETS cerca_cli)
endif()

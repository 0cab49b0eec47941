# cerca_part(FOLDER [USES part...] [LINKS library...]): each folder is one library. Parts are listed so that
# each uses only those above it. While `export_set` is set, parts are installed under that name.
function(cerca_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "USES;LINKS")
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(cerca_${name} STATIC ${sources})
  target_include_directories(cerca_${name} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>")
  target_compile_features(cerca_${name} PUBLIC cxx_std_23)
  list(TRANSFORM part_USES PREPEND cerca_)
  target_link_libraries(cerca_${name} PUBLIC ${part_USES} fmt::fmt Boost::headers PRIVATE ${part_LINKS})
  if(CERCA_INSTALL AND export_set)
    install(TARGETS cerca_${name} EXPORT ${export_set} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endfunction()

set(export_set cerca-targets)
cerca_part(text LINKS ICU::uc ICU::i18n nlohmann_json::nlohmann_json)
cerca_part(geo USES text LINKS h3::h3)
cerca_part(stats USES text)
cerca_part(hours USES text)
cerca_part(codec USES text)
cerca_part(json USES text LINKS simdjson::simdjson Boost::url)
cerca_part(config USES geo stats LINKS nlohmann_json::nlohmann_json)
cerca_part(schema USES codec config hours json)
cerca_part(index USES schema LINKS hwy::hwy)
target_compile_definitions(cerca_index PRIVATE ${CERCA_HIGHWAY_TARGETS})
cerca_part(words USES config)
cerca_part(store USES codec text LINKS SQLite3::SQLite3 libpqxx::pqxx)
cerca_part(forest USES codec LINKS hwy::hwy)
target_compile_definitions(cerca_forest PRIVATE ${CERCA_HIGHWAY_TARGETS})
cerca_part(search USES codec forest index words)
cerca_part(engine USES search store LINKS Threads::Threads)
add_library(cerca::cerca ALIAS cerca_engine)
set_target_properties(cerca_engine PROPERTIES EXPORT_NAME cerca)

if(NOT CERCA_BUILD_LEARNING AND NOT CERCA_BUILD_TOOLS)
  return()
endif()

set(export_set cerca-learn-targets)
cerca_part(synthetic USES config)
cerca_part(learn USES engine synthetic LINKS cerca::lightgbm ONNX::onnx_proto protobuf::libprotobuf onnxruntime::onnxruntime)
add_library(cerca::learn ALIAS cerca_learn)
set_target_properties(cerca_learn PROPERTIES EXPORT_NAME learn)
unset(export_set)

if(NOT CERCA_BUILD_TOOLS)
  return()
endif()

cerca_part(api USES learn)
cerca_part(files USES api LINKS GDAL::GDAL nlohmann_json::nlohmann_json)

cerca_part(google USES files LINKS gRPC::grpc++ protobuf::libprotobuf)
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
target_include_directories(cerca_google SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")

cerca_part(server USES google LINKS prometheus-cpp::core)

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

file(GLOB cli_sources CONFIGURE_DEPENDS "cli/*.cpp")
add_executable(cerca_cli ${cli_sources})
set_target_properties(cerca_cli PROPERTIES OUTPUT_NAME cerca INSTALL_RPATH_USE_LINK_PATH ON)
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_DEFINITIONS CERCA_VERSION="${PROJECT_VERSION}" COMPILE_OPTIONS -O1)
target_link_libraries(cerca_cli PRIVATE cerca_server CLI11::CLI11 indicators::indicators)
if(CERCA_INSTALL)
  install(TARGETS cerca_cli)
endif()

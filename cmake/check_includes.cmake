# Fails if a file of FOLDER includes a header of another folder of src that is not among ALLOWED.
# cmake -DFOLDER=path -DALLOWED=a,b -P check_includes.cmake
string(REPLACE "," ";" allowed "${ALLOWED}")
cmake_path(GET FOLDER FILENAME name)
cmake_path(GET FOLDER PARENT_PATH src)
file(GLOB sources "${FOLDER}/*.cpp" "${FOLDER}/*.h")
foreach(source IN LISTS sources)
  file(STRINGS "${source}" includes REGEX "^ *# *include *[\"<][^/]+/")
  foreach(line IN LISTS includes)
    string(REGEX MATCH "[\"<]([^/]+)/" _ "${line}")
    set(used "${CMAKE_MATCH_1}")
    # ".." is such a folder too, and is never allowed.
    if(IS_DIRECTORY "${src}/${used}" AND NOT used STREQUAL name AND NOT used IN_LIST allowed)
      message(SEND_ERROR "${source} has ${line}, but ${name} may use only include/cerca and: ${ALLOWED}")
    endif()
  endforeach()
endforeach()

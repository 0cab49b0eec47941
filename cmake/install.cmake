# What find_package(cerca) needs, besides the libraries, which src/CMakeLists.txt installs.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/cerca")
write_basic_package_version_file(cerca-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY include/cerca TYPE INCLUDE)
install(FILES cmake/cerca-config.cmake cmake/dependencies.cmake "${PROJECT_BINARY_DIR}/cerca-config-version.cmake"
        DESTINATION "${package_folder}")
install(EXPORT cerca-targets NAMESPACE cerca:: DESTINATION "${package_folder}")
foreach(component learn files google)
  if(TARGET cerca_${component})
    install(EXPORT cerca-${component}-targets NAMESPACE cerca:: DESTINATION "${package_folder}")
  endif()
endforeach()

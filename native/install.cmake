# The library, its headers, and relocatable package files for find_package and pkg-config.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/poolpack)

install(TARGETS poolpack EXPORT poolpack)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/include/poolpack TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(EXPORT poolpack NAMESPACE poolpack:: FILE poolpack-targets.cmake
        DESTINATION ${package_folder})

# Programs written against an earlier version compile unchanged, which is all that find_package
# decides. Compiled ones go by the SOVERSION.
write_basic_package_version_file(poolpack-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES poolpack-config.cmake openmp.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/poolpack-config-version.cmake
        DESTINATION ${package_folder})

set(pkgconfig_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pkgconfig_to_headers ${pkgconfig_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM poolpack_runtime PREPEND " -l" OUTPUT_VARIABLE runtime_flags)
list(JOIN runtime_flags "" runtime_flags)
# Where there is only a static library, it must link without pkg-config's --static.
if(BUILD_SHARED_LIBS)
  set(runtime_flags "\nLibs.private:${runtime_flags}")
endif()
configure_file(poolpack.pc.in poolpack.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/poolpack.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# What `cmake --install` and CPack deliver. An installation can be moved: its files find one another by relative paths.
include(GNUInstallDirs)
set(CLUA_INSTALL_MODULEDIR lib/lua/5.4 CACHE STRING "Where the Lua modules are installed")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
install(DIRECTORY lua/meta DESTINATION ${CMAKE_INSTALL_DATADIR}/clua)
if(TARGET clua_mpi)
  install(TARGETS clua_mpi DESTINATION ${CLUA_INSTALL_MODULEDIR}/clua COMPONENT mpi)
endif()
if(CLUA_ROCK)
  install(TARGETS clua_module DESTINATION ${CLUA_INSTALL_MODULEDIR})
  return()
endif()

set(made ${PROJECT_BINARY_DIR}/packaging)

# In the build folder the program and the module each stand alone. Installed, the library holds the only copy of the
# code: the module is a link to it, and the program is linked with it.
add_library(clua_installed_library SHARED)
target_link_libraries(clua_installed_library PRIVATE clua_objects)
target_link_options(clua_installed_library PRIVATE LINKER:-Bsymbolic)
clua_export(clua_installed_library program)
set_target_properties(clua_installed_library PROPERTIES OUTPUT_NAME clua EXPORT_NAME clua VERSION ${PROJECT_VERSION}
                      SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY ${made})
install(TARGETS clua_installed_library EXPORT clua INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
configure_file(packaging/link-module.cmake.in ${made}/link-module.cmake @ONLY)
install(SCRIPT ${made}/link-module.cmake)

if(CLUA_PROGRAM)
  get_filename_component(modules ${CLUA_INSTALL_MODULEDIR} ABSOLUTE BASE_DIR ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH bin_to_modules ${CMAKE_INSTALL_FULL_BINDIR} ${modules})
  set_source_files_properties(cli/mpi_module.c PROPERTIES
                              COMPILE_DEFINITIONS CLUA_BIN_TO_MODULES="${bin_to_modules}")
  file(RELATIVE_PATH bin_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  add_executable(clua_installed_program)
  target_link_libraries(clua_installed_program PRIVATE clua_cli clua_installed_library)
  set_target_properties(clua_installed_program PROPERTIES OUTPUT_NAME clua ENABLE_EXPORTS ON
                        RUNTIME_OUTPUT_DIRECTORY ${made} INSTALL_RPATH $ORIGIN/${bin_to_library})
  install(TARGETS clua_installed_program)
  configure_file(packaging/clua.1.in ${made}/clua.1 @ONLY)
  install(FILES ${made}/clua.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

install(FILES bindings/clua.h TYPE INCLUDE)

# The pages and what they link to lie as they do in the source tree.
install(DIRECTORY docs examples TYPE DOC PATTERN build* EXCLUDE)
foreach(folder algorithms skeletons)
  install(FILES kernels/${folder}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/kernels/${folder})
endforeach()
install(FILES scripts/packages.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/scripts)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(pc_folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/clua.pc.in ${made}/clua.pc @ONLY)
install(FILES ${made}/clua.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(CMakePackageConfigHelpers)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clua)
configure_file(packaging/clua-config.cmake.in ${made}/clua-config.cmake @ONLY)
write_basic_package_version_file(${made}/clua-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${made}/clua-config.cmake ${made}/clua-config-version.cmake DESTINATION ${config_folder})
install(EXPORT clua NAMESPACE clua:: FILE clua-targets.cmake DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clua authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
# Left to itself, CPack takes a single component for none, and ignores its settings.
get_cmake_property(CPACK_COMPONENTS_ALL COMPONENTS)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME clua)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The clua program, the module for lua5.4, and the library and header for hosts.")
# What is loaded at first use escapes dpkg-shlibdeps. Products and factorisations are not optional, as formats are.
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd, libclblast1, liblapacke, libopenblas0")
list(JOIN codec_packages ", " codecs)
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS "lua5.4, liblua5.4-dev, pkgconf, ${codecs}")
string(APPEND CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS ", gnuplot-nox, fonts-dejavu-core, libglfw3, libgl1")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS clua-mpi)

set(CPACK_DEBIAN_MPI_DESCRIPTION "The module clua.mpi, which sends arrays between the ranks of an Open MPI job.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "clua (= ${PROJECT_VERSION}), openmpi-bin")
include(CPack)

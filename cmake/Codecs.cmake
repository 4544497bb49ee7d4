# The libraries of the file formats.
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libpng libjpeg libzip)
find_library(UNISTRING_LIBRARY unistring REQUIRED)
target_link_libraries(clua_objects PUBLIC PkgConfig::CODECS ${UNISTRING_LIBRARY})

# A library that is loaded at first use. The sources that match `pattern` get its headers, its soname as
# CLUA_<name>_FILE, and the package that has it as CLUA_<name>_PACKAGE, which is also added to `codec_packages`.
function(clua_load_at_first_use name module pattern)
  pkg_check_modules(${name} REQUIRED ${module})
  list(GET ${name}_LINK_LIBRARIES 0 library)
  get_filename_component(library ${library} REALPATH)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${library} is not a shared library with a soname")
  endif()
  set(soname ${CMAKE_MATCH_1})

  # Package names change with a release. Without dpkg, pkg-config's name serves.
  execute_process(COMMAND dpkg-query --search */${soname} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:>]+" package "${owner}${module}")
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  list(TRANSFORM ${name}_INCLUDE_DIRS PREPEND -isystem)
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${${name}_INCLUDE_DIRS}" COMPILE_DEFINITIONS
                              "CLUA_${name}_FILE=\"${soname}\";CLUA_${name}_PACKAGE=\"${package}\"")
  set(codec_packages ${codec_packages} ${package} PARENT_SCOPE)
endfunction()

clua_load_at_first_use(FITS cfitsio src/io/fits/*.c)
clua_load_at_first_use(HDF5 hdf5>=1.10.7 src/io/hdf5/*.c)
clua_load_at_first_use(SOUND sndfile src/io/sound.c)
clua_load_at_first_use(TIFF libtiff-4>=4.5 src/io/tiff/*.c)
clua_load_at_first_use(ZLIB zlib src/io/gzip.c)

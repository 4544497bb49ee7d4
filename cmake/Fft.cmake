# The FFT engines: clFFT, and VkFFT where its header is found.
pkg_check_modules(CLFFT REQUIRED IMPORTED_TARGET clFFT)
target_link_libraries(clua_objects PUBLIC PkgConfig::CLFFT)

option(CLUA_VKFFT "Build in VkFFT, if it is installed" ON)
find_path(VKFFT_INCLUDE_DIR vkFFT.h)
if(CLUA_VKFFT AND VKFFT_INCLUDE_DIR)
  target_include_directories(clua_objects SYSTEM PRIVATE ${VKFFT_INCLUDE_DIR})
  target_compile_definitions(clua_objects PRIVATE CLUA_HAS_VKFFT)
  # Its 30,000 lines only write kernels, so optimising them is not worth the wait. On OpenCL it takes the largest
  # number of groups as 2^64, and casts that to an integer, which UBSan would stop at.
  set_source_files_properties(src/ops/fft/vkfft.c PROPERTIES COMPILE_OPTIONS
                              "-O0;-U_FORTIFY_SOURCE;-fno-sanitize=float-cast-overflow")
else()
  message(STATUS "Building without VkFFT: GPUs will use clFFT, which is several times slower")
endif()

# clua_embed(OUTPUT FILE...) generates the table that src/base/embedded.h declares.
# The build runs this same file as a script to write it.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(clua_embed output)
    string(REPLACE ";" "," files "${ARGN}")
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFILES=${files} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMENT "Embedding kernels and Lua code"
      VERBATIM)
  endfunction()
  return()
endif()

string(REPLACE "," ";" files "${FILES}")
set(source "#include \"base/embedded.h\"\n\nconst clua_embedded clua_embedded_files[] = {\n")
foreach(file IN LISTS files)
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND source "    {\"${file}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0, 0},\n};\n")

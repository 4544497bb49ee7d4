# What a file that holds clua's code exports. The linker decides, so that one set of objects serves them all.
#   public:  the functions of clua.h
#   program: those, and under a private version the rest, for the installed program
set_target_properties(clua_objects PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(clua_objects PRIVATE -fno-semantic-interposition)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS bindings/clua.h)
file(STRINGS bindings/clua.h declarations REGEX "^CLUA_API ")
string(REGEX MATCHALL "[a-z_]+\\(" declared "${declarations}")
string(REPLACE "(" "" declared "${declared}")
file(GENERATE OUTPUT exports/public.map CONTENT "{ global: ${declared}; local: clua_*; };\n")
file(GENERATE OUTPUT exports/program.map CONTENT
     "CLUA_0 { global: ${declared}; };\nCLUA_PRIVATE_${PROJECT_VERSION} { global: clua_*; local: *; };\n")

# clua_export(TARGET public|program)
function(clua_export target kind)
  set(script ${PROJECT_BINARY_DIR}/exports/${kind}.map)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

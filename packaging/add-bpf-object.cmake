# osmia_add_bpf_object(<name> <source> [OUTPUT <file>] [INCLUDE_DIRECTORIES <dir>...]
#                      [DEFINITIONS <macro>...] [OPTIONS <option>...] [DEPENDS <file>...])
#
# Adds the target <name>, which compiles <source> at -O2 into <name>.bpf.o in the current build
# directory, and again when a header changes. Sets <name>_OBJECT to the object's path.
function(osmia_add_bpf_object name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" OUTPUT "INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;DEPENDS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "osmia_add_bpf_object: unexpected ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT ${name}.bpf.o)
  endif()
  get_filename_component(object ${arg_OUTPUT} ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
  get_filename_component(source ${source} ABSOLUTE)
  list(TRANSFORM arg_DEFINITIONS PREPEND -D)
  set(includes)
  foreach(directory IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(directory ${directory} ABSOLUTE)
    list(APPEND includes -I${directory})
  endforeach()

  add_custom_command(
    OUTPUT ${object}
    COMMAND osmia::compiler -O2 -g ${arg_DEFINITIONS} ${includes} ${arg_OPTIONS} -MD -MF ${object}.d
            -c ${source} -o ${object}
    DEPENDS ${source} osmia::compiler ${arg_DEPENDS}
    DEPFILE ${object}.d
    COMMENT "Compiling the BPF object ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${object})
  set(${name}_OBJECT ${object} PARENT_SCOPE)
endfunction()

# Profile-guided optimization with GCC. The Makefile shows the steps.
if(OSMIA_PROFILE_GENERATE)
  add_compile_options(-fprofile-generate=${OSMIA_PROFILE_GENERATE}
                      -fprofile-prefix-path=${PROJECT_BINARY_DIR})
  add_link_options(-fprofile-generate)
elseif(OSMIA_PROFILE_USE)
  add_compile_options(-fprofile-use=${OSMIA_PROFILE_USE} -fprofile-prefix-path=${PROJECT_BINARY_DIR}
                      -Wno-missing-profile)
  # A profile turns these on. They make the compiler 7% larger, and no faster.
  add_compile_options(-fno-unroll-loops -fno-peel-loops -fno-unswitch-loops -fno-split-loops -fno-tracer
                      -fno-ipa-cp-clone)
endif()

# One library per pipeline stage. A stage includes only the stages that it names here.
function(osmia_stage name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    add_library(osmia_${name} INTERFACE)
    return()
  endif()
  add_library(osmia_${name} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY osmia_stages osmia_${name})
  target_include_directories(osmia_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM ARGN PREPEND osmia_)
  target_link_libraries(osmia_${name} PUBLIC ${ARGN} Boost::headers Threads::Threads)
  osmia_precompile(osmia_${name} stages <algorithm> <array> <bit> <functional> <map> <memory>
                   <optional> <span> <string> <vector> <boost/container/small_vector.hpp>
                   <boost/unordered/unordered_flat_map.hpp> <fmt/core.h>)
endfunction()

osmia_stage(support)
osmia_stage(target support)
osmia_stage(types support)
osmia_stage(lex support)
osmia_stage(preprocess lex target support)
osmia_stage(kernel types support)
osmia_stage(syntax kernel preprocess lex types target support)
osmia_stage(ir types support)
osmia_stage(facts ir target support)
osmia_stage(profile support)
osmia_stage(lower syntax ir profile types target support)
osmia_stage(opt facts ir types target support)
osmia_stage(isa target support)
osmia_stage(object types target support)
osmia_stage(assembler isa object types target support)
osmia_stage(codegen assembler isa object facts ir types target support)
osmia_stage(driver codegen opt lower profile facts ir assembler isa object syntax preprocess lex types
            target support)

# The freestanding headers are compiled in, as a list of names and texts.
file(GLOB builtin_headers CONFIGURE_DEPENDS preprocess/headers/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtin_headers})
foreach(header IN LISTS builtin_headers)
  cmake_path(GET header FILENAME name)
  file(READ ${header} text)
  string(APPEND builtin_header_list "{\"<${name}>\", R\"header(${text})header\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/builtin_headers.inc CONTENT "@builtin_header_list@" @ONLY)
target_include_directories(osmia_preprocess PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(osmia_preprocess PRIVATE OSMIA_VERSION="${PROJECT_VERSION}")

target_include_directories(osmia_driver PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(osmia_driver PRIVATE OSMIA_VERSION="${PROJECT_VERSION}"
                                                OSMIA_HOST_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")

add_executable(osmia cli/main.cpp)
target_link_libraries(osmia PRIVATE osmia_driver)
set_target_properties(osmia PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Loading shared libraries would take longer than compiling a small program.
if(OSMIA_STATIC)
  target_sources(osmia PRIVATE cli/allocator.cpp)
  target_link_options(osmia PRIVATE -static LINKER:--gc-sections)
  # The linker's small writes leave single pages in the kernel's cache. A copy has large ones, which
  # take a tenth off a small compilation.
  add_custom_command(TARGET osmia POST_BUILD COMMAND cp $<TARGET_FILE:osmia> osmia.copy
                     COMMAND mv osmia.copy $<TARGET_FILE:osmia> VERBATIM)
endif()

# libosmia, shared and static. Neither shows any symbol but those of the C API.
add_library(osmia_shared SHARED $<TARGET_OBJECTS:osmia_driver>)
target_link_libraries(osmia_shared PRIVATE osmia_driver)
target_link_options(osmia_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/driver/api.map)
target_include_directories(osmia_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(osmia_shared PROPERTIES OUTPUT_NAME osmia LINKER_LANGUAGE CXX
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

get_property(stages GLOBAL PROPERTY osmia_stages)
list(TRANSFORM stages REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE stage_archives)
# With a profile, GCC 12 can crash as it divides a partial link into partitions.
add_custom_command(
  OUTPUT osmia.o
  COMMAND ${CMAKE_CXX_COMPILER} -r -nostdlib -o osmia.o -u osmia_compile -Wl,--force-group-allocation
          "$<$<BOOL:${CMAKE_INTERPROCEDURAL_OPTIMIZATION}>:-flto-partition=one;-flinker-output=nolto-rel>"
          -Wl,--start-group ${stage_archives} -Wl,--end-group
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=osmia_* osmia.o
  DEPENDS ${stages} COMMAND_EXPAND_LISTS VERBATIM)
add_library(osmia_static STATIC osmia.o)
target_include_directories(osmia_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(osmia_static PROPERTIES OUTPUT_NAME osmia LINKER_LANGUAGE CXX
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(OSMIA_FIELDS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(libbpf_only REQUIRED IMPORTED_TARGET libbpf)
  file(GLOB report_sources CONFIGURE_DEPENDS fields/reports/*.cpp)
  add_library(osmia_field_reports STATIC ${report_sources})
  target_link_libraries(osmia_field_reports PUBLIC osmia_profile)
  osmia_precompile(osmia_field_reports stages)
  add_executable(osmia-fields fields/main.cpp fields/live.cpp)
  target_link_libraries(osmia-fields PRIVATE osmia_field_reports PkgConfig::libbpf_only)
  target_compile_definitions(osmia-fields PRIVATE OSMIA_VERSION="${PROJECT_VERSION}")
  set_target_properties(osmia-fields PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

cmake_minimum_required(VERSION 3.25)
project(osmia VERSION 0.1.0 DESCRIPTION "A C compiler for eBPF" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(OSMIA_CHECKS "Check the IR after every pass, and every register allocation" OFF)
option(OSMIA_WERROR "Treat compiler warnings as errors" OFF)
option(OSMIA_STATIC "Link the command statically" ON)
option(OSMIA_FIELDS "Build osmia-fields, which needs libbpf" ON)
option(OSMIA_TESTS "Build the tests and the examples" ON)
option(OSMIA_FUZZ "Link osmia-fuzz, which needs clang and -fsanitize=fuzzer-no-link" OFF)
option(OSMIA_PRECOMPILE "Precompile the libraries' headers, which halves the time of a build" OFF)

find_package(Boost 1.81 REQUIRED)
find_package(Threads REQUIRED)

add_compile_options(-ffunction-sections -fdata-sections $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>
                    -Wall -Wextra -Wno-missing-field-initializers
                    $<$<BOOL:${OSMIA_WERROR}>:-Werror>)
# clang warns inside libstdc++ 12's own std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
add_compile_definitions(OSMIA_CHECKS=$<BOOL:${OSMIA_CHECKS}>)

# The first target of a group precompiles the headers, and the others use its result.
function(osmia_precompile target group)
  get_property(first GLOBAL PROPERTY osmia_first_of_${group})
  if(OSMIA_PRECOMPILE AND first)
    target_precompile_headers(${target} REUSE_FROM ${first})
  elseif(OSMIA_PRECOMPILE)
    set_property(GLOBAL PROPERTY osmia_first_of_${group} ${target})
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()

add_subdirectory(src)
add_subdirectory(packaging)

if(OSMIA_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()

find_package(GTest REQUIRED)
find_package(PkgConfig REQUIRED)
include(GoogleTest)

add_subdirectory(harness)

function(osmia_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE osmia_driver GTest::gmock)
  osmia_precompile(${name} tests <gmock/gmock.h> <filesystem> <fstream> <random> <thread>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

# File tests: one entry for each area.
osmia_test_program(test_files file_runner/main.cpp file_runner/expectations.cpp)
# Not on the target, whose precompiled header the others could then not use.
set_source_files_properties(file_runner/main.cpp PROPERTIES
                            COMPILE_DEFINITIONS OSMIA_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files")
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/files files/*)
list(REMOVE_ITEM areas run README.md)
foreach(area IN LISTS areas)
  add_test(NAME files.${area} COMMAND test_files --gtest_filter=${area}.*)
endforeach()

# unit/NAME_test.cpp is the program test_NAME.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.cpp)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE ".*/(.*)_test.cpp" "test_\\1" name ${source})
  osmia_test_program(${name} ${source})
  target_link_libraries(${name} PRIVATE osmia_harness GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE OSMIA_COMMAND="$<TARGET_FILE:osmia>"
                                             OSMIA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_dependencies(${name} osmia osmia-fields)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()

# A few seeds of each program generator.
foreach(kind arithmetic calls mixed safe)
  add_test(NAME generated.${kind}
           COMMAND python3 -B -m generators ${kind} --seeds 1-36 --cc $<TARGET_FILE:osmia>
                   --runner $<TARGET_FILE:osmia-run>
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(generated.${kind} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME differential.static_data
         COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/static_data.py
                 --cc $<TARGET_FILE:osmia>)
set_tests_properties(differential.static_data PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME structure COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/structure.py)

# A sanitized library, which is never static, would need the same flags in its users.
if(OSMIA_STATIC)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install ${PROJECT_BINARY_DIR})
endif()

# Without OSMIA_FUZZ this is only compiled, so that it does not rot.
add_library(fuzz_target OBJECT fuzz/fuzz.cpp)
target_link_libraries(fuzz_target PUBLIC osmia_driver osmia_field_reports)
if(OSMIA_FUZZ)
  add_executable(osmia-fuzz)
  target_link_libraries(osmia-fuzz PRIVATE fuzz_target)
  target_link_options(osmia-fuzz PRIVATE -fsanitize=fuzzer)
  set_target_properties(osmia-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()

pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)
osmia_test_program(test_proofs proofs/meaning.cpp proofs/rewrites.cpp)
target_link_libraries(test_proofs PRIVATE osmia_harness PkgConfig::z3 GTest::gtest_main)
gtest_discover_tests(test_proofs DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

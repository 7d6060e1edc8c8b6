# This folder also builds by itself, against an installed osmia.
cmake_minimum_required(VERSION 3.25)
project(osmia_examples C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(osmia REQUIRED)
  enable_testing()
else()
  add_executable(osmia::compiler ALIAS osmia)
  add_library(osmia::shared ALIAS osmia_shared)
  include(../packaging/add-bpf-object.cmake)
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(bpf REQUIRED IMPORTED_TARGET libbpf)

osmia_add_bpf_object(current_task current_task.bpf.c OPTIONS -Wall -Werror)
add_executable(run_current_task run_current_task.c)
target_link_libraries(run_current_task PRIVATE PkgConfig::bpf)

add_executable(compile_at_run_time compile_at_run_time.c)
target_link_libraries(compile_at_run_time PRIVATE osmia::shared PkgConfig::bpf)

add_test(NAME examples.current_task COMMAND run_current_task ${current_task_OBJECT})
add_test(NAME examples.compile_at_run_time COMMAND compile_at_run_time "x * x + 1" 7)
set_tests_properties(examples.current_task PROPERTIES SKIP_RETURN_CODE 77
                     PASS_REGULAR_EXPRESSION "\"run_current_tas\", process [1-9]")
set_tests_properties(examples.compile_at_run_time PROPERTIES SKIP_RETURN_CODE 77
                     PASS_REGULAR_EXPRESSION "^50\n")

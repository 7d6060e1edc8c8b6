find_package(PkgConfig REQUIRED)
pkg_check_modules(libbpf REQUIRED IMPORTED_TARGET libbpf libelf)

add_library(osmia_harness STATIC image.cpp interpreter.cpp kernel.cpp libbpf_object.cpp machine.cpp
                                 memory.cpp)
target_include_directories(osmia_harness PUBLIC ..)
target_link_libraries(osmia_harness PUBLIC osmia_isa PkgConfig::libbpf)
target_compile_definitions(osmia_harness
                           PUBLIC OSMIA_MULTIARCH_HEADERS="/usr/include/${CMAKE_LIBRARY_ARCHITECTURE}")

add_executable(osmia-run main.cpp run_file.cpp)
target_link_libraries(osmia-run PRIVATE osmia_harness)
add_executable(osmia-interpret hosted.cpp)
target_link_libraries(osmia-interpret PRIVATE osmia_harness)
set_target_properties(osmia-run osmia-interpret
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Each file is one test for each engine that it can run in.
set(run_folder ${PROJECT_SOURCE_DIR}/tests/files/run)
file(GLOB_RECURSE run_files CONFIGURE_DEPENDS RELATIVE ${run_folder} ${run_folder}/*.c)
foreach(file ${run_files})
  set(engines interpreter kernel)
  file(STRINGS ${run_folder}/${file} limit REGEX "^// (only|reject|core-target): ")
  if(limit MATCHES "only: interpreter")
    set(engines interpreter)
  elseif(limit)
    set(engines kernel)
  endif()
  foreach(engine ${engines})
    add_test(NAME ${engine}/${file}
             COMMAND osmia-run ${PROJECT_BINARY_DIR}/osmia ${engine} ${run_folder}/${file})
    set_tests_properties(${engine}/${file} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

add_executable(bench_fields ${PROJECT_SOURCE_DIR}/bench/fields/overhead.cpp run_file.cpp)
target_link_libraries(bench_fields PRIVATE osmia_harness osmia_driver)
add_executable(bench_execute ${PROJECT_SOURCE_DIR}/bench/execute.cpp run_file.cpp)
target_link_libraries(bench_execute PRIVATE osmia_harness)
add_executable(bench_library ${PROJECT_SOURCE_DIR}/bench/library.cpp)
target_link_libraries(bench_library PRIVATE osmia_harness osmia_shared)
set_target_properties(bench_fields bench_execute bench_library
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

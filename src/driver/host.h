#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/invocation.h"

// What the driver knows about the machine that it runs on.
namespace osmia::driver {

std::vector<preprocess::SearchDirectory> search_directories(const SearchOptions& options,
                                                            const target::Target& target);

// The directives that make the source see Linux on `architecture`, or on the host if it is empty.
std::string host_macros(std::string_view architecture);

std::string working_directory();
unsigned processor_count();

}  // namespace osmia::driver

#pragma once

#include <string>

#include "driver/invocation.h"

// What osmia says about itself. Build scripts parse these texts as they would clang's.
namespace osmia::driver {

// The text for the invocation's query, and whether it belongs on standard error.
struct Answer {
  std::string text;
  bool is_message = false;
};

Answer answer_query(const Invocation& invocation);

// What -v prints.
std::string describe_setup(const Invocation& invocation);

}  // namespace osmia::driver

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace osmia::driver {

struct Invocation;

struct Option {
  enum class Form : uint8_t {
    heading,   // only divides the help text
    flag,      // -c
    toggle,    // -fshort-enums, or with the value "no" -fno-short-enums
    joined,    // -std=gnu11
    separate,  // -target bpf
    either,    // -Idir or -I dir
  };

  std::string_view name;
  Form form;
  // Throws Fatal if the value is wrong.
  void (*apply)(Invocation& invocation, std::string_view value);
  std::string_view value_name;
  std::string_view help;  // empty for an option that is not listed
};

// Of two options that fit an argument, the one with the longer name is meant.
std::span<const Option> option_table();

// Whether clang takes the option and it makes no difference here.
bool is_harmless_flag(std::string_view argument);

}  // namespace osmia::driver

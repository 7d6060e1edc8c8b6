#include "driver/llvm_wrapper.h"

#include "support/format.h"
#include "support/text.h"

namespace osmia::driver {

std::string wrap_in_llvm_ir(std::string_view assembly, const target::Target& target) {
  std::string module = format(
      "; Finished code from osmia. llc only assembles it.\n"
      "target triple = \"{}\"\n",
      target.big_endian ? "bpfeb" : "bpfel");
  while (!assembly.empty()) {
    module += "module asm \"";
    for (const char c : consume_until(assembly, '\n')) {
      if (c >= ' ' && c <= '~' && c != '"' && c != '\\') {
        module += c;
      } else {
        module += format("\\{:02X}", static_cast<uint8_t>(c));
      }
    }
    module += "\"\n";
  }
  return module;
}

}  // namespace osmia::driver

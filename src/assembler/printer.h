#pragma once

#include <string>

#include "object/object.h"
#include "support/sources.h"

namespace osmia::assembler {

// A finished object as assembly text. Assembling the text gives the same ELF file.
std::string print(const object::Object& object, const Sources& sources);

}  // namespace osmia::assembler

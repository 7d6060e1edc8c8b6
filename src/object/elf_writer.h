#pragma once

#include <string>

#include "object/object.h"

namespace osmia::object {

// The bytes of a relocatable ELF file. Equal objects give equal bytes.
std::string write_elf(const Object& object);

}  // namespace osmia::object

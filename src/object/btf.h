#pragma once

#include "object/object.h"
#include "support/sources.h"

namespace osmia::object {

// Adds the .BTF and .BTF.ext sections to a finished object, and puts type ids into the
// instructions that ask for them. An object whose assembly text wrote a .BTF is left alone.
void add_btf(Object& object, const Sources& sources);

}  // namespace osmia::object

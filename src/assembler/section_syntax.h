#pragma once

#include <cstdint>
#include <string_view>

#include "object/object.h"

// How `.section` spells attributes, for the parser and the printer.
namespace osmia::assembler {

struct FlagLetter {
  char letter;
  uint32_t flag;
};

constexpr FlagLetter flag_letters[] = {
    {'a', object::section_flag::allocate}, {'e', object::section_flag::exclude},
    {'x', object::section_flag::execute},  {'w', object::section_flag::write},
    {'M', object::section_flag::merge},    {'S', object::section_flag::strings},
    {'R', object::section_flag::retain}};

struct TypeName {
  std::string_view name;
  object::SectionType type;
};

constexpr TypeName section_type_names[] = {{"progbits", object::SectionType::contents},
                                           {"nobits", object::SectionType::zeros},
                                           {"note", object::SectionType::note}};

}  // namespace osmia::assembler

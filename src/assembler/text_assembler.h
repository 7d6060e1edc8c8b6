#pragma once

#include <string_view>

#include "assembler/directives.h"
#include "assembler/expander.h"
#include "assembler/operands.h"
#include "assembler/statement.h"

namespace osmia::assembler {

struct SourceText {
  std::string_view text;
  Location location;
  bool is_file;  // each byte has a location of its own, counted from `location`
};

// Turns assembly text into calls of the streamer. Macros and labels last from text to text.
class TextAssembler {
 public:
  TextAssembler(Streamer& streamer, Diagnostics& diagnostics)
      : streamer_(streamer),
        diagnostics_(diagnostics),
        operands_(streamer, diagnostics),
        expander_(operands_),
        directives_(streamer, operands_, diagnostics) {}

  void assemble(const SourceText& source);
  void finish() { operands_.finish(); }

 private:
  Location locate(const char* at) const;
  bool define_label();
  void run_statement();

  Streamer& streamer_;
  Diagnostics& diagnostics_;
  Operands operands_;
  Expander expander_;
  Directives directives_;
  SourceText source_{};
  Statement statement_;
};

}  // namespace osmia::assembler

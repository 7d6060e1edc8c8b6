#pragma once

#include <optional>
#include <span>
#include <string>

#include "driver/invocation.h"
#include "ir/module.h"
#include "lower/lower.h"
#include "object/object.h"
#include "preprocess/preprocessor.h"
#include "profile/profile.h"
#include "support/arena.h"
#include "support/diagnostics.h"
#include "support/name_table.h"
#include "support/sources.h"
#include "support/workers.h"
#include "types/type_table.h"

namespace osmia::driver {

// Takes one input through the pipeline, and owns all of the memory that this needs.
class Compilation {
 public:
  Compilation(const Invocation& invocation, const Input& input);

  // The text or object of the invocation's last stage. It means something only if no error was
  // reported. Throws Fatal.
  std::string run();

  Diagnostics& diagnostics() { return diagnostics_; }
  std::span<const preprocess::Dependency> dependencies() const {
    return preprocessor_.dependencies();
  }
  const std::string& printed_ir() const { return printed_ir_; }
  const std::string& stack_usage() const { return stack_usage_; }

 private:
  bool stops_after(Stage stage) const;
  std::string compile_c();
  std::string compile_ir(ir::Module module, const profile::Table* field_sites = nullptr);
  std::string assemble(std::string_view text, Location start);
  std::string write(const object::Object& object);
  lower::Environment lowering_environment(lower::FieldSites* field_sites = nullptr);
  void optimize(ir::Module& module);
  unsigned thread_count() const;
  void set_up_diagnostics();

  const Invocation& invocation_;
  const target::Target& target_;
  const Input& input_;
  InputKind kind_;
  preprocess::Options preprocessor_options_;
  Arena arena_;
  Budget budget_{invocation_.limits, arena_};
  NameTable names_{arena_};
  Sources sources_;
  Diagnostics diagnostics_{sources_};
  types::TypeTable types_{arena_};
  preprocess::Preprocessor preprocessor_;
  Workers workers_{thread_count()};
  std::string printed_ir_;
  std::string stack_usage_;
};

}  // namespace osmia::driver

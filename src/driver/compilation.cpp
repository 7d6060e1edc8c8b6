#include "driver/compilation.h"

#include <regex.h>

#include <memory>

#include "assembler/printer.h"
#include "assembler/streamer.h"
#include "codegen/generate.h"
#include "driver/host.h"
#include "driver/llvm_wrapper.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "lower/field_counters.h"
#include "lower/field_sites.h"
#include "object/btf.h"
#include "object/elf_writer.h"
#include "opt/optimize.h"
#include "preprocess/printer.h"
#include "support/fatal.h"
#include "support/text.h"
#include "support/warning_policy.h"
#include "syntax/parse.h"

namespace osmia::driver {
namespace {

InputKind kind_of(const Input& input) {
  if (input.kind) return *input.kind;
  const std::string_view path = input.path;
  if (path.ends_with(".i")) return InputKind::preprocessed_c;
  if (path.ends_with(".s")) return InputKind::assembly;
  if (path.ends_with(".S")) return InputKind::assembly_with_macros;
  if (path.ends_with(".ir")) return InputKind::ir;
  for (const std::string_view extension : {".o", ".a", ".ll", ".bc", ".cc", ".cpp", ".cxx"}) {
    if (!path.ends_with(extension)) continue;
    throw Fatal(
        {},
        format("'{}' is not C or assembly; osmia neither links nor takes C++ or LLVM IR", path));
  }
  return InputKind::c;
}

preprocess::Options options_for(InputKind kind, preprocess::Options options) {
  options.queries = syntax::language_queries();
  options.is_preprocessed = kind == InputKind::preprocessed_c;
  options.language.assembly = kind == InputKind::assembly_with_macros;
  options.keeps_pragmas |= options.language.assembly;
  return options;
}

WarningPolicy::PassFilter pass_filter(const std::string& pattern) {
  auto compiled = std::make_unique<regex_t>();
  if (regcomp(compiled.get(), pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw Fatal({}, format("invalid regular expression '{}' in a -R option", pattern));
  }
  const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* owned) {
    regfree(owned);
    delete owned;
  });
  return [regex](std::string_view pass) {
    return regexec(regex.get(), std::string(pass).c_str(), 0, nullptr, 0) == 0;
  };
}

std::string_view checked_pass(std::string_view name) {
  if (!opt::is_pass(name)) throw Fatal({}, format("there is no pass named '{}'", name));
  return name;
}

}  // namespace

Compilation::Compilation(const Invocation& invocation, const Input& input)
    : invocation_(invocation),
      target_(invocation.target()),
      input_(input),
      kind_(kind_of(input)),
      preprocessor_options_(options_for(kind_, invocation.preprocessor)),
      preprocessor_(preprocessor_options_, arena_, names_, sources_, diagnostics_) {
  set_up_diagnostics();
  const std::string& directory = invocation.compilation_directory;
  sources_.set_debug_paths(directory.empty() ? working_directory() : directory,
                           invocation.debug_prefixes);
}

std::string Compilation::run() {
  if (kind_ == InputKind::assembly || kind_ == InputKind::ir) {
    const std::string_view text = preprocessor_.read_verbatim(input_.path);
    if (stops_after(Stage::preprocess)) return std::string(text);
    const Location start = sources_.add_text(input_.path, text);
    if (kind_ == InputKind::assembly) return assemble(text, start);
    return compile_ir(ir::parse(text, start, arena_, names_, types_));
  }

  preprocessor_.open_file(input_.path);
  if (stops_after(Stage::preprocess)) {
    if (invocation_.prints_macros) return preprocess::print_macros(preprocessor_);
    return preprocess::print_tokens(preprocessor_, invocation_.prints_line_markers);
  }
  if (kind_ != InputKind::assembly_with_macros) return compile_c();
  const auto [text, start] = preprocess::print_for_assembler(preprocessor_);
  return assemble(text, start);
}

std::string Compilation::compile_c() {
  const syntax::TranslationUnit unit = syntax::parse(
      preprocessor_, {target_, arena_, names_, types_, diagnostics_, invocation_.visibility});
  if (stops_after(Stage::syntax)) return {};
  if (!invocation_.profiles_fields) return compile_ir(lower::lower(unit, lowering_environment()));

  lower::FieldSites sites(invocation_.profiled_records, diagnostics_);
  ir::Module module = lower::lower(unit, lowering_environment(&sites));
  const profile::Table table = sites.finish(unit);
  return compile_ir(std::move(module), &table);
}

lower::Environment Compilation::lowering_environment(lower::FieldSites* field_sites) {
  return {target_,
          arena_,
          names_,
          types_,
          diagnostics_,
          {invocation_.has_btf, field_sites, invocation_.zeroes_locals, invocation_.trap_function}};
}

std::string Compilation::compile_ir(ir::Module module, const profile::Table* field_sites) {
  if (!stops_after(Stage::lowered_ir)) optimize(module);
  if (field_sites && !stops_after(Stage::lowered_ir)) {
    lower::add_field_counters(module, *field_sites, invocation_.counts_atomically,
                              lowering_environment());
  }
  if (stops_after(Stage::ir)) {
    if (diagnostics_.has_errors()) return {};
    return ir::print(module, invocation_.prints_ir_lines ? &sources_ : nullptr);
  }

  object::Object object;
  assembler::Streamer streamer(object, target_, diagnostics_);
  const codegen::Options options{
      .workers = workers_,
      .stack_usage = invocation_.reports_stack_usage ? &stack_usage_ : nullptr};
  codegen::generate(module, target_, options, diagnostics_, streamer);
  if (!diagnostics_.has_errors()) streamer.finish();
  if (diagnostics_.has_errors()) return {};

  object.source_name = input_.path.substr(input_.path.rfind('/') + 1);
  if (invocation_.has_btf) {
    object::add_btf(object, sources_);
  } else {
    for (object::Section& section : object.sections) section.lines.clear();
  }
  return write(object);
}

std::string Compilation::assemble(std::string_view text, Location start) {
  object::Object object;
  assembler::Streamer streamer(object, target_, diagnostics_);
  streamer.assemble_file(text, start);
  streamer.finish();
  return stops_after(Stage::ir) ? "" : write(object);
}

std::string Compilation::write(const object::Object& object) {
  if (invocation_.wraps_in_llvm_ir) {
    return wrap_in_llvm_ir(assembler::print(object, sources_), target_);
  }
  return stops_after(Stage::assembly) ? assembler::print(object, sources_)
                                      : object::write_elf(object);
}

void Compilation::optimize(ir::Module& module) {
  opt::Options options = invocation_.optimizer;
  options.print_after = invocation_.print_after;
  options.printed = &printed_ir_;
  if (!options.print_after.empty() && options.print_after != "all")
    checked_pass(options.print_after);

  const opt::Environment environment{target_, options,      arena_,  names_,
                                     types_,  diagnostics_, workers_};
  if (invocation_.only_pass.empty()) return opt::optimize(module, environment);
  for (std::string_view passes = invocation_.only_pass; !passes.empty();) {
    const std::string_view pass = consume_until(passes, ',');
    if (pass != "none") opt::run_pass(checked_pass(pass), module, environment);
  }
}

// An error stops the pipeline as well.
bool Compilation::stops_after(Stage stage) const {
  return invocation_.last_stage <= stage || (stage >= Stage::syntax && diagnostics_.has_errors());
}

unsigned Compilation::thread_count() const {
  if (invocation_.limits.bytes != 0) return 1;  // the budget sees only this thread's memory
  return invocation_.threads != 0 ? invocation_.threads : processor_count();
}

void Compilation::set_up_diagnostics() {
  diagnostics_.set_budget(&budget_);
  diagnostics_.set_error_limit(invocation_.error_limit);
  WarningPolicy& policy = diagnostics_.policy();
  for (const std::string& option : invocation_.warning_options) policy.apply_option(option);
  if (invocation_.ignores_warnings || invocation_.last_stage == Stage::dependencies) {
    policy.ignore_all_warnings();
  }
  for (const RemarkKind kind : {RemarkKind::applied, RemarkKind::missed, RemarkKind::analysis}) {
    const std::string& pattern = invocation_.remark_patterns[static_cast<std::size_t>(kind)];
    if (!pattern.empty()) policy.show_remarks(kind, pass_filter(pattern));
  }
}

}  // namespace osmia::driver

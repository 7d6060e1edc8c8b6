#include "driver/driver.h"

#include <algorithm>

#include "driver/arguments.h"
#include "driver/compilation.h"
#include "driver/json_reports.h"
#include "driver/make_rule.h"
#include "driver/queries.h"
#include "support/fatal.h"
#include "support/file_io.h"

namespace osmia::driver {
namespace {

std::string with_extension(std::string_view path, std::string_view extension) {
  const std::size_t dot = path.find_last_of("./");
  if (dot != std::string_view::npos && path[dot] == '.') path = path.substr(0, dot);
  return format("{}{}", path, extension);
}

// A file in the working directory that is named after the input.
std::string named_after(const Input& input, std::string_view extension) {
  return with_extension(input.path.substr(input.path.rfind('/') + 1), extension);
}

// Goes on from where it stopped, since one generated line may have thousands of warnings.
class CharacterCounter {
 public:
  uint32_t count(std::string_view text) {
    if (text.data() != counted_.data()) *this = {};
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    const auto [shorter, longer] = std::minmax({text.size(), counted_.size()});
    const auto change =
        std::count_if(text.data() + shorter, text.data() + longer, starts_character);
    count_ += text.size() == longer ? change : -change;
    counted_ = text;
    return count_;
  }

 private:
  std::string_view counted_;
  uint32_t count_ = 0;
};

PlacedDiagnostic place(const Diagnostic& diagnostic, const Sources& sources,
                       CharacterCounter& characters) {
  const Position position = sources.position(diagnostic.location);
  const std::string_view before = position.line_text.substr(0, position.column - 1);
  return {.severity = diagnostic.severity,
          .message = diagnostic.message,
          .option = diagnostic.option,
          .file = std::string(position.file),
          .line = position.line,
          .column = position.column,
          .character_column = characters.count(before) + 1};
}

class Driver {
 public:
  explicit Driver(const Request& request) : request_(request) {
    invocation_.style.colour = request.colour;
    invocation_.limits = request.limits;
    invocation_.preprocessor.provide_file = request.provide_file;
    invocation_.preprocessor.reads_file_system = request.reads_file_system;
  }

  Outcome run() {
    const Sources no_sources;
    Diagnostics diagnostics(no_sources);
    reporting_to(diagnostics, [this] { run_invocation(); });
    if (invocation_.writes_sarif) outcome_.messages = sarif_log(outcome_.diagnostics);
    return std::move(outcome_);
  }

 private:
  // Runs `action`, and then adds what it reported or threw to the outcome.
  template <class Action>
  void reporting_to(Diagnostics& diagnostics, Action action) {
    try {
      action();
    } catch (const Fatal& fatal) {
      diagnostics.add_fatal(fatal.location(), fatal.what());
      outcome_.has_passed_a_limit |= dynamic_cast<const BudgetExceeded*>(&fatal) != nullptr;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      diagnostics.add_fatal({}, format("internal compiler error: {}", error.what()));
    }
    outcome_.has_failed |= diagnostics.has_errors();
    outcome_.messages += render(diagnostics, invocation_.style);
    CharacterCounter characters;
    for (const Diagnostic& diagnostic : diagnostics.all()) {
      outcome_.diagnostics.push_back(place(diagnostic, diagnostics.sources(), characters));
    }
  }

  void run_invocation() {
    parse_arguments(request_.arguments, {request_.reads_file_system, request_.is_command},
                    invocation_);
    std::vector<Input>& inputs = invocation_.inputs;
    if (!request_.extra_input.empty()) {
      inputs.push_back({std::string(request_.extra_input), invocation_.next_input_kind});
    }
    if (invocation_.query != Query::none) {
      const Answer answer = answer_query(invocation_);
      (answer.is_message ? outcome_.messages : outcome_.output) = answer.text;
      return;
    }
    if (invocation_.is_verbose) outcome_.messages += describe_setup(invocation_);
    if (inputs.empty() && !invocation_.is_verbose) throw Fatal({}, "no input files");
    const bool has_one_output = !invocation_.output.empty() || !request_.is_command;
    if (inputs.size() > 1 && has_one_output && invocation_.last_stage != Stage::syntax) {
      throw Fatal({}, "cannot make one output from several inputs");
    }

    for (const Input& input : inputs) {
      Compilation compilation(invocation_, input);
      reporting_to(compilation.diagnostics(), [&] { compile(compilation, input); });
      outcome_.messages += compilation.printed_ir();
    }
  }

  std::string output_path(const Input& input) const {
    if (!invocation_.output.empty()) return invocation_.output;
    const bool is_text = invocation_.last_stage == Stage::assembly;
    if (invocation_.last_stage < Stage::assembly) return "-";
    if (invocation_.wraps_in_llvm_ir) return named_after(input, is_text ? ".ll" : ".bc");
    return named_after(input, is_text ? ".s" : ".o");
  }

  void compile(Compilation& compilation, const Input& input) {
    std::string product = compilation.run();
    if (compilation.diagnostics().has_errors()) return;

    const Stage stage = invocation_.last_stage;
    const std::string output = output_path(input);
    const std::string sibling = output == "-" ? named_after(input, ".o") : output;
    std::vector<OutputFile> files;
    if (const DependencyOptions& options = invocation_.dependencies; options.is_wanted) {
      const std::string target = stage <= Stage::preprocess ? named_after(input, ".o") : sibling;
      std::string rule = make_rule(options, target, input.path, compilation.dependencies());
      if (stage == Stage::dependencies && options.path.empty()) {
        product = std::move(rule);
      } else {
        files.push_back(
            {options.path.empty() ? with_extension(sibling, ".d") : options.path, rule});
      }
    }
    if (invocation_.reports_stack_usage && stage >= Stage::assembly) {
      files.push_back({with_extension(sibling, ".su"), compilation.stack_usage()});
    }
    if (!invocation_.compile_command_path.empty()) {
      compile_commands_ += compile_command(invocation_, input, output);
      files.push_back({invocation_.compile_command_path, compile_commands_});
    }
    // The product goes last, so that make never finds it without its dependencies.
    const bool has_product = stage == Stage::dependencies ? files.empty() : stage != Stage::syntax;
    if (has_product) files.push_back({request_.is_command ? output : "-", std::move(product)});
    deliver(std::move(files), compilation.dependencies());
  }

  void deliver(std::vector<OutputFile> files, std::span<const preprocess::Dependency> sources) {
    for (const OutputFile& file : files) {
      if (request_.is_command && file.path != "-") refuse_to_overwrite(sources, file.path);
    }
    for (OutputFile& file : files) {
      if (file.path == "-") {
        outcome_.output = std::move(outcome_.output) + std::move(file.contents);
      } else if (request_.is_command) {
        write_file(file.path, file.contents);
      } else {
        outcome_.files.push_back(std::move(file));
      }
    }
  }

  static void refuse_to_overwrite(std::span<const preprocess::Dependency> sources,
                                  const std::string& path) {
    const std::optional<FileIdentity> identity = identify_regular_file(path);
    for (const preprocess::Dependency& source : sources) {
      if (!identity || source.identity != identity) continue;
      throw Fatal({}, format("the output '{}' would overwrite the input '{}'", path, source.path));
    }
  }

  const Request& request_;
  Invocation invocation_;
  Outcome outcome_;
  std::string compile_commands_;
};

}  // namespace

Outcome run(const Request& request) { return Driver(request).run(); }

}  // namespace osmia::driver

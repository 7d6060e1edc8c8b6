#include "driver/json_reports.h"

#include <algorithm>

#include "driver/host.h"
#include "lex/scan.h"
#include "support/json.h"
#include "support/text.h"

namespace osmia::driver {
namespace {

std::string uri_of(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool is_plain = lex::is_name_byte(c) || c == '/' || c == '.' || c == '-' || c == '~';
    uri += is_plain ? std::string(1, c) : format("%{:02X}", static_cast<uint8_t>(c));
  }
  return uri;
}

void add_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

std::string physical_location(const PlacedDiagnostic& at) {
  return format(R"("physicalLocation": {{"artifactLocation": {{"uri": "{}"}}, )"
                R"("region": {{"startLine": {}, "startColumn": {}}}}})",
                uri_of(at.file), std::max(at.line, 1U), at.character_column);
}

// SARIF keeps single braces for placeholders.
std::string message(const PlacedDiagnostic& diagnostic) {
  std::string text;
  for (const char c : diagnostic.message) text.append(c == '{' || c == '}' ? 2 : 1, c);
  return format(R"("message": {{"text": {}}})", json_string(text));
}

std::string result(const PlacedDiagnostic& diagnostic, std::span<const PlacedDiagnostic> notes) {
  const std::string_view level = diagnostic.severity >= Severity::error     ? "error"
                                 : diagnostic.severity == Severity::warning ? "warning"
                                                                            : "note";
  std::string members = format(R"("ruleId": {}, "level": "{}", {})",
                               json_string(diagnostic.option.empty() ? level : diagnostic.option),
                               level, message(diagnostic));
  if (diagnostic.column != 0) {
    add_item(members, format(R"("locations": [{{{}}}])", physical_location(diagnostic)));
  }
  std::string related;
  for (const PlacedDiagnostic& note : notes) {
    std::string item = format(R"("id": {}, {})", &note - notes.data(), message(note));
    if (note.column != 0) add_item(item, physical_location(note));
    add_item(related, '{' + item + '}');
  }
  if (!related.empty()) add_item(members, format(R"("relatedLocations": [{}])", related));
  return "\n  {" + members + '}';
}

}  // namespace

std::string sarif_log(std::span<const PlacedDiagnostic> diagnostics) {
  std::string results;
  for (auto first = diagnostics.begin(); first != diagnostics.end();) {
    const auto last = std::find_if(first + 1, diagnostics.end(), [](const PlacedDiagnostic& each) {
      return each.severity != Severity::note;
    });
    add_item(results, result(*first, {first + 1, last}));
    first = last;
  }
  return format(
      R"({{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", )"
      R"("runs": [{{"tool": {{"driver": {{"name": "osmia", "version": "{}"}}}}, )"
      R"("columnKind": "unicodeCodePoints", "results": [{}]}}]}})"
      "\n",
      OSMIA_VERSION, results);
}

std::string compile_command(const Invocation& invocation, const Input& input,
                            std::string_view output) {
  // Editors hand these arguments to clang's libraries, which need to be told the target.
  std::string arguments = invocation.triple.empty() ? R"("osmia", "--target=bpf")" : R"("osmia")";
  for (auto next = invocation.arguments.begin(); next != invocation.arguments.end(); ++next) {
    const bool is_other_input =
        *next != input.path && std::any_of(invocation.inputs.begin(), invocation.inputs.end(),
                                           [&](const Input& each) { return each.path == *next; });
    if (*next == "-MJ") {
      ++next;
    } else if (!next->starts_with("-MJ") && !is_other_input) {
      add_item(arguments, json_string(*next));
    }
  }
  return format(R"({{ "directory": {}, "file": {}, "output": {}, "arguments": [{}]}},)"
                "\n",
                json_string(working_directory()), json_string(input.path), json_string(output),
                arguments);
}

}  // namespace osmia::driver

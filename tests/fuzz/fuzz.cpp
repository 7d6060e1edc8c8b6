// A libFuzzer target for every reader of outside bytes. OSMIA_FUZZ names one of them.
#include <boost/crc.hpp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

#include "fields/reports/reports.h"
#include "osmia.h"
#include "profile/encoding.h"
#include "support/byte_order.h"

namespace osmia {
namespace {

// Any answer will do but an internal error.
void compile(std::string_view source, std::vector<const char*> arguments,
             osmia_request request = {}) {
  arguments.push_back(nullptr);
  request.size = sizeof request;
  request.arguments = arguments.data();
  request.source = source.data();
  request.source_size = source.size();
  request.flags = OSMIA_NO_FILE_SYSTEM;
  request.time_limit_ms = 2000;
  const osmia_result* result = osmia_compile(&request);
  for (const osmia_diagnostic& each : std::span(result->diagnostics, result->diagnostic_count)) {
    if (!std::string_view(each.message).starts_with("internal compiler error")) continue;
    std::fputs(result->messages, stderr);
    std::abort();
  }
  osmia_free(result);
}

// Uses what inputs/kernel.c declares.
void read_btf(std::string_view btf) {
  const auto provide = [](void* context, const char* path, std::size_t* size) -> const char* {
    const auto& bytes = *static_cast<std::string_view*>(context);
    *size = bytes.size();
    return std::string_view(path) == "kernel.btf" ? bytes.data() : nullptr;
  };
  compile(R"(
    #include "vmlinux.h"
    struct task copy;
    word use(struct task *t) {
      return t->parent->flag + t->times[1][2] + t->packed.b + (t->state == running) + far + release(t);
    })",
          {"--vmlinux-btf=kernel.btf"}, {.read_file = provide, .context = &btf});
}

// The header's size and checksum are mended, or no change would get past them.
void read_profile(std::string_view bytes) {
  constexpr std::size_t size_offset = 12;
  constexpr std::size_t payload_offset = 20;
  if (bytes.size() < payload_offset) return;
  const std::string_view payload = bytes.substr(payload_offset);
  boost::crc_32_type crc;
  crc.process_bytes(payload.data(), payload.size());
  std::string file(bytes.substr(0, size_offset));
  ByteOrder{false}.append(file, payload.size(), 4);
  ByteOrder{false}.append(file, crc.checksum(), 4);
  file += payload;

  try {
    const profile::Profile profile = profile::decode_profile(file);
    const std::vector<profile::RecordUsage> records = summarize(profile);
    for (const auto render : {fields::text_report, fields::suggestions, fields::html_report,
                              fields::json_report, fields::prometheus_report}) {
      render(records);
    }
    fields::difference(records, {});
  } catch (const profile::FormatError&) {
    return;
  }
}

using Text = std::string_view;

void read(std::string_view reader, Text input) {
  static const std::map<std::string_view, void (*)(Text)> readers = {
      {"preprocessor", [](Text text) { compile(text, {"-E"}); }},
      {"parser", [](Text text) { compile(text, {"-fsyntax-only", "-Wall"}); }},
      {"compiler", [](Text text) { compile(text, {"-O2", "-w"}); }},
      {"assembler", [](Text text) { compile(text, {"-xassembler"}); }},
      {"ir", [](Text text) { compile(text, {"-xosmia-ir", "--run-pass=none", "--emit=ir"}); }},
      {"btf", read_btf},
      {"profile", read_profile}};
  readers.at(reader)(input);
}

}  // namespace
}  // namespace osmia

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size) {
  const char* reader = std::getenv("OSMIA_FUZZ");
  osmia::read(reader ? reader : "compiler",
              {size != 0 ? reinterpret_cast<const char*>(data) : "", size});
  return 0;
}

#include "harness/run_file.h"

#include <fstream>
#include <sstream>

namespace osmia::harness {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// A negative number wraps around.
uint64_t parse_number(const std::string& text) {
  std::size_t length = 0;
  const uint64_t value = std::stoull(text, &length, 0);
  if (length != text.size()) throw Fault("invalid number '" + text + "'");
  return value;
}

// Groups of hexadecimal bytes, each with an optional count: 00*12,0800
std::string parse_packet(const std::string& text) {
  std::string packet;
  for (const std::string& group : split(text, ',')) {
    const std::vector<std::string> parts = split(group, '*');
    for (uint64_t copies = parts.size() > 1 ? parse_number(parts[1]) : 1; copies > 0; --copies) {
      for (std::size_t at = 0; at < parts[0].size(); at += 2) {
        packet += static_cast<char>(parse_number("0x" + parts[0].substr(at, 2)));
      }
    }
  }
  return packet;
}

Expectation parse_test(const std::string& text) {
  std::vector<std::string> words = split(text, ' ');
  if (words.size() < 2 || words.end()[-2] != "->") throw Fault("no '-> VALUE' in '" + text + "'");
  Expectation test{text, {}, parse_number(words.back())};
  words.resize(words.size() - 2);
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    const std::string value = word.substr(word.find('=') + 1);
    if (key == "call") {
      test.invocation.function = value;
    } else if (key == "packet") {
      test.invocation.packet = parse_packet(value);
    } else if (key == "args") {
      for (const std::string& item : split(value, ',')) {
        test.invocation.arguments.push_back(parse_number(item));
      }
    } else {
      test.invocation.socket_buffer[key] = parse_number(value);
    }
  }
  return test;
}

}  // namespace

RunFile read_run_file(const std::string& path) {
  std::ifstream stream(path);
  RunFile file;
  for (std::string line; std::getline(stream, line);) {
    const std::size_t colon = line.find(": ");
    if (!line.starts_with("// ") || colon == std::string::npos) continue;
    const std::string key = line.substr(3, colon - 3);
    const std::string value = line.substr(colon + 2);
    if (key == "test") file.tests.push_back(parse_test(value));
    if (key == "flags") file.flags = split(value, ' ');
    if (key == "cpus") file.cpus = split(value, ' ');
    if (key == "levels") file.levels = split(value, ' ');
    if (key == "targets") file.targets = split(value, ' ');
    if (key == "core-target") file.core_target_flag = value;
    if (key == "reject") file.rejection = value;
    if (key == "only") file.only = value;
    if (key == "since") file.since = value;
  }
  if (file.tests.empty() && !file.rejection) throw Fault("no '// test:' or '// reject:' line");
  if (file.core_target_flag || file.rejection) file.only = "kernel";
  if (!file.only.empty() && file.only != "kernel" && file.only != "interpreter") {
    throw Fault("'// only:' takes 'kernel' or 'interpreter'");
  }
  return file;
}

}  // namespace osmia::harness

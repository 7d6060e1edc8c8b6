// Interprets the main() of an ordinary C program that was compiled for BPF, with a little of libc.
#include <elf.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "harness/machine.h"
#include "harness/runner.h"
#include "support/format.h"

namespace osmia::harness {
namespace {

// As far as an instruction's offset reaches.
constexpr uint32_t frame_size = 32768;
constexpr uint64_t max_steps = 1'000'000'000;

struct Exit {
  int status;
};

class Library {
 public:
  explicit Library(Memory& memory) : memory_(memory) {}

  uint64_t call(const std::string& name, Machine::Arguments in) {
    if (name == "abort") throw Fault("abort() was called");
    if (name == "exit") throw Exit{static_cast<int>(in[0])};
    if (name == "printf" || name == "puts") return 0;
    if (name == "putchar") return std::putchar(static_cast<int>(in[0]));
    if (name == "strlen") return text(in[0]).size();
    if (name == "memcmp") return bytes(in[0], in[2]).compare(bytes(in[1], in[2]));
    if (name == "strcmp") return text(in[0]).compare(text(in[1]));
    if (name == "strncmp") return text(in[0], in[2]).compare(text(in[1], in[2]));
    if (name == "memchr") return find(in[0], bytes(in[0], in[2]), in[1]);
    if (name == "strchr") return find(in[0], text(in[0]) + '\0', in[1]);
    if (name == "memcpy" || name == "memmove") return put(in[0], bytes(in[1], in[2]));
    if (name == "memset") return put(in[0], std::string(in[2], static_cast<char>(in[1])));
    if (name == "strcpy") return put(in[0], text(in[1]) + '\0');
    if (name == "strncpy") {
      std::string padded = text(in[1], in[2]);
      padded.resize(in[2]);
      return put(in[0], padded);
    }
    throw Fault("call to undefined function " + name);
  }

 private:
  std::string bytes(uint64_t address, uint64_t size) {
    return size ? std::string(memory_.read(address, size)) : "";
  }
  std::string text(uint64_t address, uint64_t limit = UINT64_MAX) {
    uint64_t size = 0;
    while (size < limit && memory_.load(address + size, 1) != 0) ++size;
    return bytes(address, size);
  }
  static uint64_t find(uint64_t address, const std::string& contents, uint64_t wanted) {
    const std::size_t position = contents.find(static_cast<char>(wanted));
    return position == std::string::npos ? 0 : address + position;
  }
  uint64_t put(uint64_t address, const std::string& contents) {
    if (!contents.empty()) memory_.write(address, contents);
    return address;
  }

  Memory& memory_;
};

int interpret(std::span<char*> words) {
  const std::string object = (std::ostringstream() << std::ifstream(words[0]).rdbuf()).str();
  const bool big_endian = object.size() > EI_DATA && object[EI_DATA] == ELFDATA2MSB;
  Memory memory({big_endian});
  const Image image(object, memory);
  Machine machine(image, memory,
                  {.cpu = target::Cpu::v4, .big_endian = big_endian, .stack_limit = frame_size},
                  [](int64_t, Machine::Arguments) -> uint64_t { throw Fault("call to a helper"); });
  machine.library = std::bind_front(&Library::call, Library(memory));
  machine.max_steps = max_steps;
  std::string pointers;
  for (const char* word : words) {
    memory.order().append(pointers,
                          memory.add("an argument", word + std::string(1, '\0'), Access::write), 8);
  }
  pointers.append(8, '\0');
  const uint64_t arguments[] = {words.size(), memory.add("argv", pointers, Access::write)};
  try {
    return static_cast<int>(machine.call(image.address_of("main"), arguments));
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const Fault& fault) {
    throw Fault(format("{}\n  {}", fault.what(), machine.describe_state()));
  }
}

}  // namespace
}  // namespace osmia::harness

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: osmia-interpret OBJECT [ARGUMENT...]\n", stderr);
    return 2;
  }
  try {
    const int status = osmia::harness::interpret({argv + 1, argv + argc});
    if (status != 0) fmt::print(stderr, "exit status {}\n", status);
    return status != 0;
  } catch (const std::exception& fault) {
    fmt::print(stderr, "{}\n", fault.what());
    return 1;
  }
}

#include <algorithm>

#include "facts/callee.h"
#include "opt/build/builder.h"
#include "opt/build/constant_data.h"
#include "opt/symbols.h"

namespace osmia::opt {
namespace {

using facts::Extent;
using ir::Op;
using ir::Type;
using ir::Value;
using Reach = target::Helper::Reach;

// Keeps the work for each access short.
constexpr std::size_t max_contents = 32;

}  // namespace

void Builder::fold_offset(ir::Instruction& access) const {
  if (access.relocation()) return;
  for (;;) {
    const auto [base, offset] = facts::displacement_of(function_, access.a);
    if (base == access.a || !fits_signed(access.offset + offset, 31)) return;
    access.flags.in_bounds &= function_[access.a].type == Type::ptr;
    access.a = base;
    access.offset += static_cast<int32_t>(offset);
  }
}

unsigned Builder::alignment_of(Value base, int64_t offset, unsigned declared) const {
  uint64_t offsets = offset | 8;
  for (unsigned step = 0; step < 4 && function_[base].op == Op::add; ++step) {
    if (function_[base].type != Type::ptr) return declared;
    offsets |= range(function_[base].b).bits();
    base = function_[base].a;
  }
  const ir::Instruction& origin = function_[base];
  uint64_t alignment = 1;
  if (origin.op == Op::slot_address) {
    alignment = function_.slots[origin.slot()].alignment;
  } else if (origin.op == Op::symbol_address) {
    alignment = std::max(context_.module[origin.symbol()].alignment, 1U);
  } else if (origin.op == Op::call && facts::effects_of(function_, origin).returns_map_memory) {
    alignment = 8;
  } else if (origin.op == Op::load && provenance().region(base) == facts::Region::packet) {
    // Even a strict verifier takes a packet to start at an even address.
    alignment = 2;
  }
  return std::max<unsigned>(declared, alignment_at(alignment, offsets));
}

// Settings are `const volatile` so that the loader can fill them in. It then freezes their section,
// so a second read finds what the first did.
bool Builder::is_frozen(const ir::Instruction& load) const {
  const ir::Instruction& root = function_[provenance_.root(load.a)];
  if (root.op != Op::symbol_address || load.flags.is_ordered) return false;
  const ir::Symbol& symbol = context_.module[root.symbol()];
  return symbol.is_defined && symbol.linkage != ir::Linkage::weak && symbol.variable.is_const &&
         symbol.variable.address_space == 0 &&
         (symbol.section.empty() || symbol.section.starts_with(".rodata"));
}

Value Builder::load(ir::Instruction instruction) {
  if (function_[instruction.a].op == Op::undefined) instruction.a = constant(0);
  fold_offset(instruction);
  instruction.alignment = alignment_of(instruction.a, instruction.offset, instruction.alignment);
  if (instruction.flags.is_ordered) forget(Reach::anything);
  if (instruction.relocation() || (instruction.flags.is_volatile && !is_frozen(instruction))) {
    return append(instruction);
  }
  if (const Value known =
          instruction.flags.is_volatile ? Value() : read_constant(*this, instruction)) {
    return known;
  }
  if (const Value known = recall(instruction)) return known;
  const Value value = append(instruction);
  remember({facts::extent_of(instruction), value, true});
  return value;
}

Value Builder::load_again(Value value) {
  const auto holds_it = [&](const Content& content) {
    return content.value == value && content.extent.base == function_[value].a &&
           content.extent.begin == function_[value].offset;
  };
  return std::ranges::any_of(path_.contents, holds_it) ? append(function_[value]) : value;
}

Value Builder::recall(const ir::Instruction& load) {
  const Extent wanted = facts::extent_of(load);
  for (const Content& content : path_.contents) {
    if (content.extent.base != wanted.base || !content.extent.covers(wanted)) continue;
    if (wanted.covers(content.extent)) {
      const Value value = refresh(content.value);
      return content.is_extended ? value : zero_extend(value, load.size);
    }
    if (const auto bits = constant_of(content.value)) {
      const int64_t skipped = target().big_endian ? content.extent.end - wanted.end
                                                  : wanted.begin - content.extent.begin;
      return constant(*bits >> (8 * skipped) & low_bits(8 * load.size));
    }
  }
  return {};
}

void Builder::store(ir::Instruction instruction) {
  if (function_[instruction.a].op == Op::undefined) instruction.a = constant(0);
  if (function_[instruction.b].op == Op::undefined) instruction.b = constant(0);
  fold_offset(instruction);
  instruction.alignment = alignment_of(instruction.a, instruction.offset, instruction.alignment);
  if (instruction.size <= 4) instruction.b = low_half(instruction.b);
  const Value whole = instruction.b;

  // The store truncates by itself. On the stack, though, the verifier follows the register.
  const ir::Instruction& stored = function_[whole];
  const uint64_t kept = low_bits(8 * instruction.size);
  if (instruction.size < 4 && can_bypass(whole)) {
    const bool is_mask = stored.op == Op::bit_and && !(~constant_of(stored.b).value_or(0) & kept);
    if (is_mask || (stored.op == Op::sign_extend && stored.size >= instruction.size)) {
      instruction.b = stored.a;
    }
  }

  const Extent extent = facts::extent_of(instruction);
  forget(extent);
  if (instruction.flags.is_ordered) forget(Reach::anything);
  append(instruction);
  if (!instruction.flags.is_volatile && !instruction.relocation()) {
    remember({extent, whole, instruction.size == 8});
  }
}

void Builder::remember(const Content& content) {
  std::vector<Content>& contents = path_.contents;
  if (contents.size() >= max_contents) {
    const auto is_cheap = [&](const Content& old) { return !knowledge_.feeds_check(old.value); };
    const auto spare = std::find_if(contents.begin(), contents.end(), is_cheap);
    contents.erase(spare == contents.end() ? contents.begin() : spare);
  }
  contents.push_back(content);
}

// The same bytes or more, counted from the root of their pointer if its offsets are bounded.
Extent Builder::from_root(const Extent& extent) const {
  const Value root = provenance_.root(extent.base);
  Extent result = extent;
  for (unsigned step = 0; result.base != root; ++step) {
    const ir::Instruction& sum = function_[result.base];
    if (sum.op != Op::add || step == 4) return {root};
    const facts::Interval offsets = range(sum.b).interval(Type::i64);
    if (offsets.min < -Extent::far) return {root};
    result = {sum.a, result.begin + std::min(offsets.min, Extent::far),
              result.end + std::min(offsets.max, Extent::far)};
  }
  return result;
}

void Builder::forget(const Extent& extent) {
  if (path_.contents.empty()) return;
  const Extent written = from_root(extent);
  const Op source = function_[arena_root(function_, provenance_, extent.base)].op;
  // Nothing can give the address of a variable that is only accessed by name. That matters for a
  // pointer into an arena, which has an address space or was cast by asm.
  const auto is_out_of_reach = [&](Value pointer) {
    const ir::Instruction& origin = function_[arena_root(function_, provenance_, pointer)];
    if (origin.op != Op::symbol_address) return false;
    const ir::Symbol& symbol = context_.module[origin.symbol()];
    const bool is_in_arena = symbol.variable.address_space != 0;
    return (source == Op::result || (is_in_arena && (source == Op::call || source == Op::load))) &&
           !context_.summaries[origin.symbol()].is_address_taken;
  };
  std::erase_if(path_.contents, [&](const Content& content) {
    if (content.extent.base == extent.base) return content.extent.overlaps(extent);
    if (is_out_of_reach(content.extent.base)) return false;
    return provenance_.may_overlap(from_root(content.extent), written);
  });
}

void Builder::forget(Reach reach) {
  std::erase_if(path_.contents, [&](const Content& content) {
    return provenance_.is_within(reach, content.extent.base);
  });
}

// Whether the verifier knows something of the value that it would not know of a new load.
bool Builder::is_worth_keeping(const Content& content) const {
  const Value value = content.value;
  if (is_floating(function_[value].op) || knowledge_.feeds_check(value)) return true;
  // A pointer from the context is known by the register that it was loaded into.
  if (knowledge_.is_pinned(value)) return true;
  // An array that cannot fit on the stack has to go, which it does once nothing loads from it.
  const ir::Instruction& root = function_[provenance_.root(content.extent.base)];
  if (root.op == Op::slot_address && function_.slots[root.slot()].size > target().stack_limit) {
    return true;
  }
  const int64_t size = content.extent.end - content.extent.begin;
  const facts::Interval low = range(value).interval(Type::i32);
  return size <= 4 && !content.is_extended && low.min >= 0 &&
         static_cast<uint64_t>(low.max) < std::min<uint64_t>(low_bits(8 * size), UINT16_MAX);
}

// A load is cheaper than holding one of the four registers that survive a call.
void Builder::forget_unchecked() {
  std::erase_if(path_.contents, [&](const Content& content) { return !is_worth_keeping(content); });
}

// `size` may be none.
Extent Builder::extent_from(Value pointer, Value size) const {
  const auto [base, offset] = facts::displacement_of(function_, pointer);
  int64_t length = Extent::far;
  if (size && range(size).is_nonnegative(Type::i64)) {
    length = std::min(length, range(size).interval(Type::i64).max);
  }
  return {base, offset, offset + length};
}

void Builder::forget_call_effects(const ir::Instruction& call) {
  forget_unchecked();
  facts::for_each_write(
      function_, call, [&](Reach reach) { forget(reach); },
      [&](Value pointer, Value size) {
        forget(size ? extent_from(pointer, size) : Extent{pointer});
      });
}

Value Builder::append_effect(ir::Instruction instruction) {
  if (instruction.op == Op::call) {
    forget_call_effects(instruction);
  } else if (instruction.op == Op::copy || instruction.op == Op::fill) {
    forget(extent_from(instruction.a, instruction.c));
  } else if (is_atomic(instruction.op)) {
    fold_offset(instruction);
    forget(facts::extent_of(instruction));
    if (!instruction.flags.is_relaxed) forget(Reach::anything);
  } else if (is_assembly(instruction.op)) {
    if (may_write_memory(*function_.assembly(instruction).source)) forget(Reach::anything);
  }
  return append(instruction);
}

}  // namespace osmia::opt

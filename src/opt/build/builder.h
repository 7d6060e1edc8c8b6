#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>
#include <span>
#include <vector>

#include "facts/knowledge.h"
#include "facts/provenance.h"
#include "ir/dominators.h"
#include "opt/build/linear_form.h"
#include "opt/context.h"

namespace osmia::opt {

using facts::Comparison;
using facts::Range;

// Memory whose contents are at hand in a value.
struct Content {
  facts::Extent extent;
  ir::Value value;
  bool is_extended = false;  // the value has no more bytes than the memory
};

// A block that still lacks its terminator, and what is known to be in memory there.
struct Path {
  ir::BlockId block;
  std::vector<Content> contents;
};

// A path that brings values to a join.
struct Arrival {
  Path path;
  std::vector<ir::Value> values;
};

// Builds a function forward, and simplifies as it goes: it folds, numbers values, forwards loads
// and decides branches. A block is joined only when all paths to it are complete, but for the back
// edges of a loop.
class Builder {
 public:
  Builder(Context& context, ir::Function& function, bool has_kernel_context, std::size_t size_hint);

  Context& context() const { return context_; }
  const target::Target& target() const { return context_.target; }
  ir::Function& function() const { return function_; }
  // By value, since building moves the instructions.
  ir::Instruction operator[](ir::Value value) const { return function_[value]; }
  const facts::Provenance& provenance() const { return provenance_; }
  // What is built from now on comes from here.
  void set_location(Location location) { location_ = location; }

  // Throws Fatal if `cause` has used up the caller's budget, or would, with this many more values,
  // make the function far larger than any program.
  void check_growth(std::size_t values, Location location, std::string_view cause) const;

  // Values (builder.cpp).

  ir::Value add_entry_parameter(ir::Type type);
  ir::Value constant(uint64_t bits);
  ir::Value undefined();
  ir::Value address_of(ir::SymbolId symbol);
  ir::Value add_slot(const ir::Slot& slot, bool is_traceable);
  // The value of a pure instruction, which is added unless there is a simpler way.
  ir::Value add(ir::Instruction instruction);
  ir::Value binary(ir::Op op, ir::Type type, ir::Value a, ir::Value b) {
    return add({.op = op, .type = type, .a = a, .b = b});
  }
  ir::Value binary(ir::Op op, ir::Type type, ir::Value a, uint64_t b) {
    return binary(op, type, a, constant(b));
  }
  // The same, without rewriting it.
  ir::Value add_as_is(const ir::Instruction& instruction) { return number(instruction); }
  ir::Value zero_extend(ir::Value value, unsigned size);
  ir::Value sign_extend(ir::Value value, unsigned size, ir::Type type = ir::Type::i64);
  // Adds an instruction as it is.
  ir::Value append(ir::Instruction instruction);
  ir::Value add_result(ir::Value instruction, ir::Type type);

  // The best value to use in place of this one here: its constant, or a fresh extension of what
  // has been checked since.
  ir::Value refresh(ir::Value value);
  // A value with the same low half: the one that was checked, or else the one nearest its source.
  ir::Value low_half(ir::Value value);
  // The same, with the upper half cleared if the verifier has something to gain from that.
  ir::Value low_half_with_bounds(ir::Value value);

  // What is known in the current block.

  const Range& range(ir::Value value) const { return knowledge_.range(value, path_.block); }
  const Range& range(ir::Value value, const Path& path) const {
    return knowledge_.range(value, path.block);
  }
  uint64_t true_bits(ir::Value value) const { return knowledge_.true_bits(value, path_.block); }
  // The bits that must be taken for possible when a mask is to be removed.
  uint64_t visible_bits(ir::Value value) const {
    return is_unobserved_ ? true_bits(value) : range(value).bits();
  }
  // Says that the verifier has no use for the bounds of what is built next.
  void set_unobserved(bool is_unobserved) { is_unobserved_ = is_unobserved; }
  std::optional<uint64_t> constant_of(ir::Value value) const {
    const ir::Instruction& instruction = function_[value];
    return instruction.op == ir::Op::constant ? std::optional(instruction.bits()) : std::nullopt;
  }
  // Whether a rewrite may use the operands of this value in its place, and lose no check.
  bool can_bypass(ir::Value value) const {
    return rewrite_depth_ < max_rewrite_depth && !knowledge_.was_tested(value) &&
           !knowledge_.is_bounded(value, path_.block);
  }
  // Whether the value is a signed `x + c` of which the verifier knows nothing, since x is bounded
  // on one side only and the sum might overflow on the other.
  bool hides_bound(ir::Value value) const;
  // The same instruction, if a checked pointer was made from it.
  ir::Value find_pinned(const ir::Instruction& instruction) const;
  // `pointer + index`, made from a pointer with the same variable part that has been checked; or
  // none.
  ir::Value from_checked_pointer(ir::Value pointer, ir::Value index);
  const facts::Knowledge& knowledge() const { return knowledge_; }

  // Control flow (builder_flow.cpp).

  bool is_open() const { return static_cast<bool>(path_.block); }
  // Whether the value is a parameter of a block other than the entry.
  bool is_joined(ir::Value value) const {
    return function_[value].op == ir::Op::parameter &&
           value.index() >= function_[ir::Function::entry].parameters.size();
  }
  bool is_in_this_block(ir::Value value) const {
    const std::vector<ir::Value>& instructions = function_[path_.block].instructions;
    return !instructions.empty() && instructions.front() <= value;
  }
  Path suspend() { return std::exchange(path_, {}); }
  void resume(Path path) { path_ = std::move(path); }
  // Simplifies a comparison, and gives its outcome if that is known.
  std::optional<bool> decide(Comparison& comparison);
  std::optional<bool> decide_as_is(const Comparison& comparison) const {
    return knowledge_.decide(comparison, path_.block);
  }
  // Ends the block with a branch. Returns the paths on which it holds and fails.
  std::pair<Path, Path> fork(const Comparison& comparison);
  // Ends the block with an asm goto, which is its last instruction.
  std::vector<Path> fork(std::size_t count);
  // Goes on where the paths meet. Returns a value for each of `types`.
  std::vector<ir::Value> join(std::span<Arrival> arrivals, std::span<const ir::Type> types);
  // Ends the block with an instruction that has no successors.
  void terminate(const ir::Instruction& instruction);

  struct LoopVariable {
    ir::Value initial;
    ir::Type type = ir::Type::i64;
    Range range;  // on every iteration
  };
  // Goes on in the header of a new loop. What the loop may write must be forgotten before.
  ir::BlockId begin_loop(std::span<const LoopVariable> variables, ir::Unrolling unrolling);
  void repeat_loop(ir::BlockId header, std::vector<ir::Value> values);

  // Memory (builder_memory.cpp).

  ir::Value load(ir::Instruction instruction);
  // The value that a load would find, if that is at hand.
  ir::Value recall(const ir::Instruction& load);
  // A new load of a value that is still in the memory that it came from; or else the value.
  ir::Value load_again(ir::Value value);
  void store(ir::Instruction instruction);
  // Adds a call, an asm, an atomic operation, a copy or a fill.
  ir::Value append_effect(ir::Instruction instruction);
  void forget(const facts::Extent& extent);
  void forget(target::Helper::Reach reach);
  void forget_unchecked();
  bool remembers_memory() const { return !path_.contents.empty(); }
  // The alignment of an access, if its pointer shows more than its type did.
  unsigned alignment_of(ir::Value base, int64_t offset, unsigned declared) const;
  // Moves constants from the pointer of an access into its offset.
  void fold_offset(ir::Instruction& access) const;

 private:
  struct Key {
    uint32_t kind;
    ir::Value a, b;
    uint64_t bits;
    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const {
      const uint64_t operands = uint64_t{key.a.index()} << 32 | key.b.index();
      return (operands * 0x9e3779b97f4a7c15 + key.bits) * 0xff51afd7ed558ccd + key.kind;
    }
  };
  struct Numbered {
    ir::Value value;
    ir::BlockId block;
  };

  struct CheckedPointer {
    ir::Value value;
    ir::BlockId block;
    LinearForm form;
  };

  void note_checked_pointer(ir::Value value);
  static Key key_of(const ir::Instruction& instruction);
  ir::Value define(const ir::Instruction& instruction, const Range& range, uint64_t true_bits);
  ir::Value add_floating(const ir::Instruction& instruction);
  ir::Value number(ir::Instruction instruction);
  bool is_stale(ir::Value value) const;

  Path start_block(ir::BlockId dominator);
  void jump(ir::BlockId from, ir::BlockId to, std::vector<ir::Value> arguments);
  ir::Value merge_values(ir::BlockId block, std::span<Arrival> arrivals, std::size_t index,
                         ir::Type type);
  std::vector<Content> merge_contents(ir::BlockId block, std::span<Arrival> arrivals);

  bool is_frozen(const ir::Instruction& load) const;

  void remember(const Content& content);
  bool is_worth_keeping(const Content& content) const;
  facts::Extent from_root(const facts::Extent& extent) const;
  void forget_call_effects(const ir::Instruction& call);
  facts::Extent extent_from(ir::Value pointer, ir::Value size) const;

  Context& context_;
  ir::Function& function_;
  ir::Dominators dominators_;
  facts::Knowledge knowledge_;
  facts::Provenance provenance_;
  boost::unordered_flat_map<Key, Numbered, KeyHash> numbered_;
  std::vector<CheckedPointer> checked_pointers_;
  Path path_;
  Location location_;
  bool is_unobserved_ = false;
  // A check can make a value stand for its own operand, so that rewrites would go round for ever.
  static constexpr unsigned max_rewrite_depth = 32;
  unsigned rewrite_depth_ = 0;
};

}  // namespace osmia::opt

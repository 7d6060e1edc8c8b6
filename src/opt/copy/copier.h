#pragma once

#include <span>
#include <vector>

#include "opt/build/builder.h"
#include "opt/copy/source.h"

namespace osmia::opt {

class Uses;

// One rebuilding of one function: what it may do, and what it did.
struct Round {
  ir::SymbolId function;
  // What is not known to be constant now never will be.
  bool settles_constants = false;
  // If set, this is the last round: what the machine lacks is expanded.
  const Uses* uses = nullptr;

  // It inlined, unrolled or threaded, so that another round may find more.
  bool reshaped = false;
  // It left a question about a constant open.
  bool has_open_constants = false;
  // It used a pointer that was chosen at a join, or compared two pointers.
  bool has_open_pointers = false;
};

// Copies a function through the builder, which simplifies it. Only blocks that a path reaches are
// copied. Inlining copies a callee in the same way, unrolling copies a loop until no path goes
// round again, and threading copies a block once for each way that its branch is known to go.
class Copier {
 public:
  // With a `scope`, the function is inlined there.
  Copier(Builder& builder, const Source& source, Round& round, ir::ScopeId scope = {},
         unsigned depth = 0);

  // Goes on from the builder's current block. Returns the paths that return, if it is inlined.
  std::vector<Arrival> run(std::vector<ir::Value> arguments);

  const Builder& builder() const { return builder_; }
  const Source& source() const { return source_; }
  const Round& round() const { return round_; }
  // The copy of a value that is defined before the current block.
  ir::Value copy_of(ir::Value value);

 private:
  // A value that was copied more than once has a different copy on different paths.
  struct Binding {
    ir::Value original;
    ir::Value copy;
  };
  using Bindings = std::vector<Binding>;  // in order of the originals

  // A path that waits for the copy of the block that it leads to.
  struct Entry {
    Arrival arrival;
    Bindings bindings;
  };

  // How a block's branch goes for one entry.
  enum class Way : uint8_t { unknown, first, second, own_test };

  // Blocks and edges (copier.cpp).
  void copy_blocks(uint32_t begin, uint32_t end);
  void enter(ir::BlockId block, std::span<Entry> entries);
  std::vector<ir::Value> merge(ir::BlockId block, std::span<Entry> entries);
  void copy_body(ir::BlockId block, Way way, bool is_duplicated);
  void bind_escaping_values(ir::BlockId block, bool is_duplicated);
  void copy_terminator(ir::BlockId block, Way way);
  void copy_branch(const ir::Block& block, Way way);
  void follow(const ir::Edge& edge, bool is_last);

  // Threading (copier_threading.cpp).
  void copy_block(ir::BlockId block);

  bool repeats_test(ir::BlockId block, Entry& entry);
  Way foresee(ir::BlockId block, const Entry& entry);
  ir::Value copy_on(const Entry& entry, ir::BlockId block, ir::Value value);

  // Loops (copier_loops.cpp).
  void copy_loop(ir::LoopId loop);
  void keep_loop(ir::LoopId loop, std::vector<ir::Value> initial);
  void test_before_loop(ir::LoopId loop, std::vector<ir::Value>& initial);
  void forget_loop_writes(ir::LoopId loop);
  void forget_through(ir::LoopId loop, ir::Value pointer);

  // Instructions (copier_instructions.cpp).
  ir::Value use(ir::Value value) { return builder_.refresh(copy_of(value)); }
  ir::Value use(ir::Value value, ir::Type type);
  ir::Value copy_floating(const ir::Instruction& instruction);
  ir::Value copy_slot(ir::SlotId slot);
  ir::ScopeId copy_scope(ir::ScopeId scope);
  ir::Value copy_instruction(ir::Value value);
  ir::Value copy_load(const ir::Instruction& load);
  ir::Value copy_pure(ir::Value value, ir::Instruction instruction);
  ir::Value copy_call(ir::Instruction instruction);
  ir::Value inline_call(ir::SymbolId callee, const ir::Call& call, const ir::Instruction& original);
  ir::Value copy_assembly(ir::Instruction instruction);
  void copy_return(ir::Instruction instruction);

  Builder& builder_;
  const Source& source_;
  const ir::Function& function_;
  Round& round_;
  ir::ScopeId outer_scope_;
  unsigned depth_;

  IdVector<ir::Value, ir::Value> copies_;
  IdVector<ir::SlotId, ir::Value> slots_;
  IdVector<ir::ScopeId, ir::ScopeId> scopes_;
  IdVector<ir::BlockId, std::vector<Entry>> entries_;
  // The copy of each loop header whose back edges are being copied as such.
  IdVector<ir::BlockId, ir::BlockId> headers_;
  Bindings bindings_;
  // Where the innermost loop that is being unrolled ends.
  uint32_t unrolled_end_ = UINT32_MAX;
  std::vector<Arrival> returns_;
};

}  // namespace osmia::opt

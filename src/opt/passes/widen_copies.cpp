#include <algorithm>

#include "facts/provenance.h"
#include "opt/passes/passes.h"
#include "opt/passes/use_counts.h"

namespace osmia::opt {
namespace {

using facts::Region;
using ir::Op;
using ir::Value;

// Copies two neighbouring members at once. Besides the two instructions, that saves the stall of
// a processor that reads a word, as a map's hash function does, just after its halves were stored.
class Widener {
 public:
  Widener(Context& context, ir::SymbolId id)
      : function_(context.body(id)),
        provenance_(context.module, function_, context.has_kernel_context(id)),
        uses_(count_uses(function_)),
        eras_(function_.values.size()) {
    provenance_.follow_parameters();
  }

  void widen_in(ir::Block& block) {
    ++era_;
    Value previous;  // the last access, if that was a copy's store
    for (Value& value : block.instructions) {
      const ir::Instruction& instruction = function_[value];
      if (is_pure(instruction.op)) continue;
      if (instruction.op == Op::load && !instruction.flags.is_volatile) {
        eras_[value] = era_;
        previous = {};
        continue;
      }
      ++era_;
      if (!is_copy(instruction)) {
        previous = {};
      } else if (previous && join(function_[previous], instruction)) {
        value = previous = {};
      } else {
        previous = value;
      }
    }
    std::erase(block.instructions, Value());
  }

 private:
  // The context allows only certain widths, and the verifier follows values on the stack by theirs.
  bool is_copy(const ir::Instruction& store) const {
    if (store.op != Op::store || uses_[store.b] != 1) return false;
    const ir::Instruction& load = function_[store.b];
    const auto is_plain = [](const ir::Instruction& access) {
      return !access.flags.is_volatile && !access.relocation();
    };
    if (load.op != Op::load || load.size != store.size || !is_plain(load) || !is_plain(store)) {
      return false;
    }
    const Region from = provenance_.region(load.a);
    const Region to = provenance_.region(store.a);
    return (from == Region::map || from == Region::packet) && to != Region::unknown &&
           to != Region::context;
  }

  static bool is_pair(const ir::Instruction& low, const ir::Instruction& high) {
    return low.a == high.a && low.size == high.size && high.offset - low.offset == low.size &&
           low.alignment >= 2 * low.size;
  }

  bool join(ir::Instruction& store, const ir::Instruction& next) {
    ir::Instruction& load = function_[store.b];
    if (eras_[store.b] != eras_[next.b] || !is_pair(store, next) ||
        !is_pair(load, function_[next.b])) {
      return false;
    }
    for (ir::Instruction* access : {&load, &store}) {
      access->size *= 2;
      access->type = access->size == 8 ? ir::Type::i64 : ir::Type::i32;
    }
    return true;
  }

  ir::Function& function_;
  facts::Provenance provenance_;
  UseCounts uses_;
  // Loads of one era are in one block, with nothing between them that could write.
  IdVector<Value, uint32_t> eras_;
  uint32_t era_ = 0;
};

}  // namespace

void widen_copies(Context& context, ir::SymbolId function) {
  Widener widener(context, function);
  for (ir::Block& block : context.body(function).blocks) widener.widen_in(block);
}

}  // namespace osmia::opt

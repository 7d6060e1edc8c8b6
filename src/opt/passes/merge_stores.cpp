#include <algorithm>

#include "facts/provenance.h"
#include "facts/slot_pointers.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using facts::Region;
using ir::Op;
using ir::Value;

constexpr int64_t max_run_span = 2048;
constexpr std::size_t max_open_runs = 8;

// Stores through one pointer, with nothing between them that may touch the same object.
struct Run {
  Value base;
  std::vector<std::size_t> stores;  // positions in the block
  int64_t begin = INT64_MAX;
  int64_t end = INT64_MIN;
};

class StoreMerger {
 public:
  StoreMerger(const Context& context, ir::Function& function, bool has_context);

  void merge(ir::Block& block);
  bool allows_immediate(const ir::Instruction& store) const;

 private:
  // What a run leaves in a byte: a constant, or one of these.
  static constexpr int untouched = -1;
  static constexpr int overwritten = -2;

  unsigned alignment_of(Value base) const;
  void add_store(std::size_t position);
  void close_runs(Value touched);
  void drop_overwritten(Run& run);
  void close(Run& run);
  std::vector<int> final_bytes(const Run& run) const;
  std::vector<ir::Instruction> cover(const Run& run, const std::vector<int>& bytes);

  const Context& context_;
  ir::Function& function_;
  facts::Provenance provenance_;
  IdVector<ir::SlotId, uint8_t> is_read_back_;
  std::vector<Value> instructions_;  // of the block; none where a store is gone
  std::vector<std::pair<std::size_t, Value>> additions_;
  std::vector<Run> runs_;
};

StoreMerger::StoreMerger(const Context& context, ir::Function& function, bool has_context)
    : context_(context), function_(function), provenance_(context.module, function, has_context) {
  provenance_.follow_parameters();
  if (function.slots.empty()) return;
  const facts::SlotPointers pointers(context.module, function, ir::ControlFlow(function));
  for (const ir::SlotId slot : function.slots.ids()) {
    provenance_.set_traceable(slot, pointers.is_traceable(slot));
  }
  is_read_back_ = facts::find_read_slots(function, pointers);
}

// Old verifiers refuse an immediate stored to the context, and forget one stored to the stack.
bool StoreMerger::allows_immediate(const ir::Instruction& store) const {
  if (context_.target.has_immediate_stores()) return true;
  const Region region = provenance_.region(store.a);
  if (region == Region::stack) return !is_read_back_[function_[provenance_.root(store.a)].slot()];
  return region == Region::global || region == Region::map || region == Region::packet;
}

// Zero for memory that has to be written at the widths of the source.
unsigned StoreMerger::alignment_of(Value base) const {
  const ir::Instruction& origin = function_[base];
  if (origin.op == Op::slot_address) return function_.slots[origin.slot()].alignment;
  if (origin.op == Op::symbol_address) return context_.module[origin.symbol()].alignment;
  return origin.op == Op::call && provenance_.region(base) == Region::map ? 8 : 0;
}

std::vector<int> StoreMerger::final_bytes(const Run& run) const {
  std::vector<int> bytes(run.end - run.begin, untouched);
  for (const std::size_t position : run.stores) {
    const ir::Instruction& store = function_[instructions_[position]];
    const ir::Instruction& value = function_[store.b];
    for (unsigned index = 0; index < store.size; ++index) {
      const unsigned shift = 8 * (context_.target.big_endian ? store.size - 1 - index : index);
      bytes[store.offset - run.begin + index] =
          value.op == Op::constant ? static_cast<int>(value.bits() >> shift & 0xff) : overwritten;
    }
  }
  return bytes;
}

// The fewest stores that write the constant bytes. They may also write bytes that are overwritten.
std::vector<ir::Instruction> StoreMerger::cover(const Run& run, const std::vector<int>& bytes) {
  ir::Instruction store = function_[instructions_[run.stores[0]]];
  const bool has_immediates = allows_immediate(store);
  const auto at = [&](int64_t offset) {
    return offset >= run.begin && offset < run.end ? bytes[offset - run.begin] : untouched;
  };
  std::vector<ir::Instruction> stores;
  for (int64_t offset = run.begin; offset < run.end; ++offset) {
    if (at(offset) < 0) continue;
    for (unsigned size = std::min(alignment_of(run.base), 8U);; size /= 2) {
      const int64_t begin = offset & -int64_t{size};
      uint64_t bits = 0;
      bool is_writable = true;
      int64_t last_needed = offset;
      for (unsigned index = 0; index < size; ++index) {
        const int byte = at(begin + index);
        is_writable &= byte != untouched;
        if (byte >= 0 && begin + index > offset) last_needed = begin + index;
        const unsigned shift = 8 * (context_.target.big_endian ? size - 1 - index : index);
        bits |= static_cast<uint64_t>(std::max(byte, 0)) << shift;
      }
      const bool half_will_do = size > 1 && (offset ^ last_needed) < size / 2;
      if (!is_writable || half_will_do || (size == 8 && has_immediates && !fits_signed(bits, 32)))
        continue;
      store.type = size == 8 ? ir::Type::i64 : ir::Type::i32;
      store.size = store.alignment = size;
      store.offset = static_cast<int32_t>(begin);
      store.b = function_.constant(
          ir::Type::i64, size == 4 && !context_.target.has_alu32() ? sign_extend(bits, 32) : bits);
      stores.push_back(store);
      offset = begin + size - 1;
      break;
    }
  }
  return stores;
}

void StoreMerger::drop_overwritten(Run& run) {
  for (auto later = run.stores.begin(); later != run.stores.end(); ++later) {
    const facts::Extent written = facts::extent_of(function_[instructions_[*later]]);
    for (auto earlier = later - std::min<std::ptrdiff_t>(later - run.stores.begin(), 8);
         earlier != later; ++earlier) {
      Value& store = instructions_[*earlier];
      if (store && written.covers(facts::extent_of(function_[store]))) store = {};
    }
  }
  std::erase_if(run.stores, [&](std::size_t position) { return !instructions_[position]; });
}

// The constants are then written first, where the run began.
void StoreMerger::close(Run& run) {
  drop_overwritten(run);
  const bool has_immediates = allows_immediate(function_[instructions_[run.stores[0]]]);
  const auto cost_of = [&](const ir::Instruction& store) {
    const ir::Instruction& value = function_[store.b];
    if (value.op != Op::constant) return 0;
    if (store.size == 8 && !fits_signed(value.bits(), 32)) return 6;
    return has_immediates || value.bits() == 0 ? 2 : 3;
  };
  int saving = 0;
  for (const std::size_t position : run.stores)
    saving += cost_of(function_[instructions_[position]]);
  if (saving <= 3 && run.stores.size() == 1) return;
  const std::vector<ir::Instruction> stores = cover(run, final_bytes(run));
  for (const ir::Instruction& store : stores) saving -= cost_of(store);
  if (saving <= 0) return;

  for (const std::size_t position : run.stores) {
    if (function_[function_[instructions_[position]].b].op == Op::constant)
      instructions_[position] = {};
  }
  for (const ir::Instruction& store : stores) {
    additions_.emplace_back(run.stores[0], function_.values.add(store));
  }
}

// Without a pointer, it closes all.
void StoreMerger::close_runs(Value touched) {
  std::erase_if(runs_, [&](Run& run) {
    if (touched && !provenance_.may_overlap({run.base}, {touched})) return false;
    close(run);
    return true;
  });
}

void StoreMerger::add_store(std::size_t position) {
  const ir::Instruction store = function_[instructions_[position]];
  const facts::Extent extent = facts::extent_of(store);
  const auto find_run = [&] {
    return std::find_if(runs_.begin(), runs_.end(),
                        [&](const Run& run) { return run.base == store.a; });
  };
  const auto can_join = [&](const Run& run) {
    if (std::max(run.end, extent.end) - std::min(run.begin, extent.begin) > max_run_span ||
        run.stores.size() > max_run_span / 8) {
      return false;
    }
    // A constant cannot move above a variable that it overwrites.
    return function_[store.b].op != Op::constant ||
           std::none_of(run.stores.begin(), run.stores.end(), [&](std::size_t earlier) {
             const ir::Instruction& other = function_[instructions_[earlier]];
             return function_[other.b].op != Op::constant &&
                    facts::extent_of(other).overlaps(extent);
           });
  };

  Run run{store.a};
  if (const auto open = find_run(); open != runs_.end() && can_join(*open)) {
    run = std::move(*open);
    runs_.erase(open);
  }
  close_runs(runs_.size() < max_open_runs ? store.a : Value());
  run.stores.push_back(position);
  run.begin = std::min(run.begin, extent.begin);
  run.end = std::max(run.end, extent.end);
  runs_.push_back(std::move(run));
}

void StoreMerger::merge(ir::Block& block) {
  instructions_ = block.instructions;
  additions_.clear();
  for (std::size_t position = 0; position < instructions_.size(); ++position) {
    const ir::Instruction instruction = function_[instructions_[position]];
    const bool is_access = instruction.op == Op::load || instruction.op == Op::store;
    if (is_access && instruction.flags.is_volatile) {
      close_runs({});
    } else if (instruction.op == Op::store && !instruction.relocation() &&
               alignment_of(instruction.a) > 0) {
      add_store(position);
    } else if (!is_pure(instruction.op) && instruction.op != Op::count) {
      close_runs(is_access ? instruction.a : Value());
    }
  }

  std::stable_sort(additions_.begin(), additions_.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  block.instructions.clear();
  auto addition = additions_.begin();
  for (std::size_t position = 0; position < instructions_.size(); ++position) {
    for (; addition != additions_.end() && addition->first == position; ++addition) {
      block.instructions.push_back(addition->second);
    }
    if (instructions_[position]) block.instructions.push_back(instructions_[position]);
  }
}

}  // namespace

void merge_stores(Context& context, ir::SymbolId id) {
  ir::Function& function = context.body(id);
  StoreMerger merger(context, function, context.has_kernel_context(id));
  for (ir::Block& block : function.blocks) {
    merger.merge(block);
    for (const Value value : block.instructions) {
      ir::Instruction& store = function[value];
      if (store.op == Op::store) store.flags.allows_immediate = merger.allows_immediate(store);
    }
  }
}

}  // namespace osmia::opt

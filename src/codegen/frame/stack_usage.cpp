#include "codegen/frame/stack_usage.h"

#include <algorithm>

#include "support/bits.h"
#include "support/sources.h"

namespace osmia::codegen {
namespace {

constexpr Error<Name, uint64_t, uint64_t> frame_too_large{
    "'{}' needs {} bytes of stack, but the limit is {}; move large variables to a per-CPU map"};
constexpr Warning<Name, uint64_t, uint64_t> chain_too_large{
    "bpf-stack-chain", "a chain of calls from '{}' needs {} bytes of stack, but the limit is {}"};
constexpr Note<Name, uint64_t> frame_takes{"'{}' takes {} bytes, once the kernel has rounded up"};
constexpr Note<Name> then_calls{"it calls '{}' here"};
constexpr Note<Name, uint64_t> variable_takes{"variable '{}' takes {} bytes"};
constexpr Note<uint64_t> temporary_takes{"a temporary takes {} bytes"};
constexpr Note<uint32_t> spills_take{"values that do not fit in registers take {} bytes"};

// Linux 6.1 rounds to 32, and so refuses some chains that pass here.
constexpr uint64_t frame_granule = 16;
constexpr std::size_t variables_shown = 4;

}  // namespace

StackUsage::StackUsage(const Program& program, Diagnostics& diagnostics)
    : program_(program), diagnostics_(diagnostics), entries_(program.module.symbols.size()) {}

bool StackUsage::add(ir::SymbolId symbol, const MachineFunction& function) {
  Entry& entry = entries_[symbol];
  entry.frame = function.frame;
  const uint64_t limit = std::min<uint64_t>(program_.target.stack_limit, largest_frame);
  if (entry.frame.size > limit) {
    const ir::Symbol& owner = program_.module[symbol];
    Diagnostics::Report report =
        diagnostics_.report(owner.location, frame_too_large, owner.name, entry.frame.size, limit);
    explain(report, symbol);
    return false;
  }
  entry.is_compiled = true;
  for (const BlockId block : function.layout) {
    for (const Instruction& instruction : function.blocks[block].instructions) {
      if (instruction.refers != Refers::callee) continue;
      entry.calls.push_back({ir::SymbolId(instruction.index), instruction.location});
      entries_[entry.calls.back().callee].is_called = true;
    }
  }
  return true;
}

// One round for each frame that the kernel allows, so recursion ends too.
void StackUsage::measure_chains() {
  IdVector<ir::SymbolId, uint64_t> shorter(entries_.size());
  for (unsigned round = 0; round < target::Target::max_call_depth; ++round) {
    for (Entry& entry : entries_) {
      uint64_t below = 0;
      for (const Call& call : entry.calls) {
        if (shorter[call.callee] <= below) continue;
        below = shorter[call.callee];
        entry.deepest = &call;
      }
      entry.depth = align_up(entry.frame.size, frame_granule) + below;
    }
    for (const ir::SymbolId id : entries_.ids()) shorter[id] = entries_[id].depth;
  }
}

void StackUsage::check_chains() {
  if (std::none_of(entries_.begin(), entries_.end(), [](auto& entry) { return entry.is_called; })) {
    return;
  }
  measure_chains();
  for (const ir::SymbolId root : entries_.ids()) {
    const Entry& entry = entries_[root];
    if (entry.is_called || !entry.deepest || entry.depth <= program_.target.stack_limit) continue;
    const ir::Module& module = program_.module;
    Diagnostics::Report report =
        diagnostics_.report(module[root].location, chain_too_large, module[root].name, entry.depth,
                            program_.target.stack_limit);
    ir::SymbolId link = root;
    for (unsigned frames = 1;; ++frames) {
      report.note(module[link].location, frame_takes, module[link].name,
                  align_up(entries_[link].frame.size, frame_granule));
      explain(report, link);
      const Call* call = entries_[link].deepest;
      if (!call || frames == target::Target::max_call_depth) break;
      link = call->callee;
      report.note(call->location, then_calls, module[link].name);
    }
  }
}

void StackUsage::explain(Diagnostics::Report& report, ir::SymbolId symbol) const {
  const Frame& frame = entries_[symbol].frame;
  const ir::Symbol& owner = program_.module[symbol];
  const auto& slots = owner.function.body->slots;
  std::vector<ir::SlotId> largest = frame.objects;
  std::stable_sort(largest.begin(), largest.end(),
                   [&](ir::SlotId a, ir::SlotId b) { return slots[a].size > slots[b].size; });
  largest.resize(std::min(largest.size(), variables_shown));
  for (const ir::SlotId id : largest) {
    const ir::Slot& slot = slots[id];
    if (slot.name) {
      report.note(slot.location, variable_takes, slot.name, slot.size);
    } else {
      report.note(slot.location, temporary_takes, slot.size);
    }
  }
  if (frame.spill_bytes != 0) report.note(owner.location, spills_take, frame.spill_bytes);
}

std::string StackUsage::to_text() const {
  std::string text;
  for (const ir::SymbolId id : entries_.ids()) {
    if (!entries_[id].is_compiled) continue;
    const ir::Symbol& symbol = program_.module[id];
    const Position position = diagnostics_.sources().position(symbol.location);
    text += format("{}:{}:{}\t{}\tstatic\n", position.file, position.line, symbol.name,
                   entries_[id].frame.size);
  }
  return text;
}

}  // namespace osmia::codegen

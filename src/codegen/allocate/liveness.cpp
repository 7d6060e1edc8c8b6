#include "codegen/allocate/liveness.h"

#include <algorithm>

namespace osmia::codegen {
namespace {

// One backward pass, after Wimmer and Franz: what is live into a loop is live throughout it.
class RangeBuilder {
 public:
  RangeBuilder(VirtualCode& code, const Liveness& liveness)
      : code_(code), liveness_(liveness), temps_(code.temps.size()), live_in_(code.blocks.size()) {
    ranges_.reserve(2 * code.temps.size());
  }

  // Returns how many temps are live into the block.
  std::size_t visit(BlockId id) {
    const VirtualBlock& block = code_.blocks[id];
    block_ = id;
    start_ = during(block.operations.begin);
    loop_start_ = block.loop ? code_.blocks[block.loop].operations.begin : 0;
    live_.clear();
    for (const BlockId successor : block.successors) {
      const Range listed = live_in_[successor];
      for (uint32_t i = listed.begin; i < listed.end; ++i) {
        make_live(live_lists_[i], during(block.operations.end));
      }
    }
    for (uint32_t operation = block.operations.end; operation-- > block.operations.begin;) {
      visit(operation);
    }

    live_in_[id].begin = live_lists_.size();
    for (const Temp temp : live_) {
      if (temps_[temp].live_in != id) continue;
      live_lists_.push_back(temp);
      if (block.loop_end) extend(temp, during(code_.loop_operations(id).end));
    }
    live_in_[id].end = live_lists_.size();
    return live_in_[id].end - live_in_[id].begin;
  }

  Lists<Temp, Range> finish() {
    std::erase_if(ranges_, [](const auto& entry) { return entry.second.end == 0; });
    std::reverse(ranges_.begin(), ranges_.end());
    return {code_.temps.size(), ranges_};
  }

 private:
  static constexpr uint32_t no_range = UINT32_MAX;
  struct State {
    BlockId live_in;  // the block in which the walk last found it live
    uint32_t earliest = no_range;
  };

  void visit(uint32_t operation) {
    const std::span<Operand> operands = code_.operands_of(operation);
    for (Operand& operand : operands) {
      if (!operand.out) continue;
      State& state = temps_[operand.out];
      operand.out_is_unused = state.live_in != block_;
      if (operand.out_is_unused) extend(operand.out, after(operation) + 1);
      ranges_[state.earliest].second.begin = after(operation);
      state.live_in = {};
    }
    for (Operand& operand : operands) {
      operand.in_dies = operand.in && !code_.is_constant(operand.in) &&
                        temps_[operand.in].live_in != block_ &&
                        liveness_.definition(operand.in) >= loop_start_;
    }
    // `x = y - x` would overwrite x too early, so x and the result must differ.
    const bool is_update = code_.operations[operation].form == Form::simple &&
                           operands.size() == 2 && operands[0].in && operands[0].out &&
                           operands[0].in != operands[1].in;
    for (const Operand& operand : operands) {
      if (!operand.in || code_.is_constant(operand.in)) continue;
      make_live(operand.in, during(operation + (is_update && &operand == &operands[1])));
    }
  }

  void make_live(Temp temp, uint32_t end) {
    if (temps_[temp].live_in == block_) return;
    temps_[temp].live_in = block_;
    live_.push_back(temp);
    extend(temp, end);
  }

  // Adds the range from the start of the block to `end`, which absorbs those that it touches.
  void extend(Temp temp, uint32_t end) {
    uint32_t& earliest = temps_[temp].earliest;
    if (earliest == no_range || ranges_[earliest].second.begin > end) {
      later_.push_back(earliest);
      earliest = ranges_.size();
      ranges_.emplace_back(temp, Range{start_, end});
      return;
    }
    while (later_[earliest] != no_range && ranges_[later_[earliest]].second.begin <= end) {
      ranges_[earliest].second = {};
      earliest = later_[earliest];
    }
    ranges_[earliest].second = {start_, std::max(end, ranges_[earliest].second.end)};
  }

  VirtualCode& code_;
  const Liveness& liveness_;
  IdVector<Temp, State> temps_;
  Lists<Temp, Range>::Entries ranges_;
  std::vector<uint32_t> later_;  // for each range, the next one of its temp
  IdVector<BlockId, Range> live_in_;
  std::vector<Temp> live_lists_;
  std::vector<Temp> live_;
  BlockId block_;
  uint32_t start_ = 0;
  uint32_t loop_start_ = 0;
};

}  // namespace

Liveness::Liveness(const VirtualCode& code)
    : definitions_(code.temps.size()),
      blocks_(code.operations.size()),
      calls_before_(code.operations.size() + 1) {
  Lists<Temp, uint32_t>::Entries uses;
  uses.reserve(code.operands.size());
  for (const BlockId block : code.blocks.ids()) {
    const Range operations = code.blocks[block].operations;
    for (uint32_t operation = operations.begin; operation < operations.end; ++operation) {
      blocks_[operation] = block;
      if (code.operations[operation].is_call()) calls_.push_back(operation);
      calls_before_[operation + 1] = calls_.size();
      for (const Operand& operand : code.operands_of(operation)) {
        if (operand.in) uses.emplace_back(operand.in, operation);
        if (operand.out) definitions_[operand.out] = operation;
      }
    }
  }
  uses_ = {code.temps.size(), uses};
}

std::optional<Liveness> Liveness::compute(VirtualCode& code, std::size_t limit) {
  Liveness liveness(code);
  RangeBuilder builder(code, liveness);
  for (std::size_t index = code.blocks.size(); index-- > 0;) {
    if (builder.visit(BlockId(index)) > limit) return std::nullopt;
  }
  liveness.ranges_ = builder.finish();
  return liveness;
}

std::span<const uint32_t> Liveness::uses_from(Temp temp, uint32_t operation) const {
  const std::span<const uint32_t> all = uses_[temp];
  return {std::lower_bound(all.begin(), all.end(), operation), all.end()};
}

bool Liveness::crosses_call(Temp temp) const {
  const Ranges all = ranges_[temp];
  return std::any_of(all.begin(), all.end(), [&](Range range) { return has_call_in(range); });
}

}  // namespace osmia::codegen

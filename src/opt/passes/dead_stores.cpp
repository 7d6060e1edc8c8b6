#include <algorithm>
#include <bitset>

#include "facts/callee.h"
#include "facts/provenance.h"
#include "facts/slot_pointers.h"
#include "ir/loops.h"
#include "opt/passes/passes.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Value;

constexpr int64_t max_slot_size = 512;
using Bytes = std::bitset<max_slot_size>;

Bytes bytes_between(int64_t begin, int64_t end) {
  begin = std::clamp<int64_t>(begin, 0, max_slot_size);
  end = std::clamp<int64_t>(end, begin, max_slot_size);
  return ~Bytes() >> (max_slot_size - (end - begin)) << begin;
}

// Finds the stores to traceable slots whose bytes are overwritten, or never read, on every path.
class DeadStores {
 public:
  DeadStores(const Context& context, const ir::Function& function)
      : function_(function),
        flow_(function),
        loops_(function, flow_),
        pointers_(context.module, function, flow_),
        events_(function.slots.size()),
        is_dead_(function.values.size()) {}

  IdVector<Value, uint8_t> find();

 private:
  enum class Effect : uint8_t { reads, overwrites, may_write };
  struct Event {
    uint32_t position;
    Value store;  // if it may be removed
    Effect effect;
    int64_t begin;
    int64_t end;
  };

  void add_event(Value pointer, Event event);
  void add_events(uint32_t position, Value value);
  void add_call_events(uint32_t position, const ir::Instruction& call);
  void sweep(const std::vector<Event>& events);

  const ir::Function& function_;
  ir::ControlFlow flow_;
  ir::Loops loops_;
  facts::SlotPointers pointers_;
  IdVector<ir::SlotId, std::vector<Event>> events_;
  IdVector<Value, uint8_t> is_dead_;
  std::vector<Bytes> live_in_;
};

// The event's offsets count from the pointer.
void DeadStores::add_event(Value pointer, Event event) {
  const ir::SlotId slot = pointers_.group_of(pointer);
  if (!slot || !pointers_.is_traceable(slot)) return;
  const auto [base, offset] = facts::displacement_of(function_, pointer);
  const auto size = static_cast<int64_t>(function_.slots[slot].size);
  event.begin += offset;
  event.end += offset;
  if (function_[base].op == Op::slot_address && size <= max_slot_size) {
    if (event.effect != Effect::reads && (event.begin < 0 || event.end > size)) return;
  } else {
    event.begin = 0;
    event.end = max_slot_size;
    if (event.effect == Effect::overwrites) event.effect = Effect::may_write;
  }
  events_[slot].push_back(event);
}

void DeadStores::add_call_events(uint32_t position, const ir::Instruction& call) {
  const target::Helper& effects = facts::effects_of(function_, call);
  const Value size = facts::argument_of(function_, call, effects.output_size);
  const bool fills = effects.fills_output && size && function_[size].op == Op::constant;
  const std::vector<ir::Argument>& arguments = function_.call(call).arguments;
  for (int index = 0; index < static_cast<int>(arguments.size()); ++index) {
    if (fills && index == effects.output) continue;
    // A function may go from a member back to its record.
    const int64_t begin = facts::calls_helper(function_, call) ? 0 : -facts::Extent::far;
    add_event(arguments[index].value, {position, {}, Effect::reads, begin, facts::Extent::far});
  }
  if (fills) {
    const auto length = static_cast<uint32_t>(function_[size].bits());
    add_event(arguments[effects.output].value, {position, {}, Effect::overwrites, 0, length});
  }
}

void DeadStores::add_events(uint32_t position, Value value) {
  const ir::Instruction& instruction = function_[value];
  const facts::Extent extent = facts::extent_of(instruction);
  if (instruction.op == Op::load || is_atomic(instruction.op)) {
    add_event(instruction.a, {position, {}, Effect::reads, extent.begin, extent.end});
  } else if (instruction.op == Op::store && !instruction.relocation()) {
    const Value removable = instruction.flags.is_volatile ? Value() : value;
    add_event(instruction.a, {position, removable, Effect::overwrites, extent.begin, extent.end});
  } else if (instruction.op == Op::copy) {
    add_event(instruction.b, {position, {}, Effect::reads, 0, facts::Extent::far});
  } else if (instruction.op == Op::call) {
    add_call_events(position, instruction);
  }
}

// Goes back once over the blocks between a slot's first and last events. Along an edge that may
// come round again, whatever is read anywhere counts as live.
void DeadStores::sweep(const std::vector<Event>& events) {
  Bytes ever_read;
  for (const Event& event : events) {
    if (event.effect == Effect::reads) ever_read |= bytes_between(event.begin, event.end);
  }
  const uint32_t first = events.front().position;
  const uint32_t last = events.back().position;
  const bool may_return = static_cast<bool>(loops_.innermost(loops_.order()[last]));
  live_in_.resize(last - first + 1);

  auto event = events.rbegin();
  for (uint32_t position = last + 1; position-- > first;) {
    Bytes live;
    for (const ir::Edge& edge : function_[loops_.order()[position]].successors) {
      const uint32_t target = loops_.position(edge.target);
      if (target > position && target <= last) {
        live |= live_in_[target - first];
      } else if (target <= position || may_return) {
        live |= ever_read;
      }
    }
    for (; event != events.rend() && event->position == position; ++event) {
      const Bytes bytes = bytes_between(event->begin, event->end);
      if (event->store && (live & bytes).none()) is_dead_[event->store] = 1;
      if (event->effect == Effect::reads) live |= bytes;
      if (event->effect == Effect::overwrites) live &= ~bytes;
    }
    live_in_[position - first] = live;
  }
}

IdVector<Value, uint8_t> DeadStores::find() {
  for (const ir::BlockId block : loops_.order()) {
    for (const Value value : function_[block].instructions)
      add_events(loops_.position(block), value);
  }
  for (const std::vector<Event>& events : events_) {
    const auto is_store = [](const Event& event) { return static_cast<bool>(event.store); };
    if (std::any_of(events.begin(), events.end(), is_store)) sweep(events);
  }
  return std::move(is_dead_);
}

}  // namespace

void remove_dead_stores(const Context& context, ir::Function& function) {
  if (function.slots.empty()) return;
  const IdVector<Value, uint8_t> is_dead = DeadStores(context, function).find();
  for (ir::Block& block : function.blocks) {
    std::erase_if(block.instructions, [&](Value value) { return is_dead[value]; });
  }
}

}  // namespace osmia::opt

// A block that has one predecessor continues that block's path, and a counter is needed only where
// paths end. So a run through a tree of checks and early exits makes one increment.

#include "lower/field_counters.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "ir/control_flow.h"
#include "profile/encoding.h"

namespace osmia::lower {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Value;
using profile::Path;

constexpr uint64_t processor_id_helper = 8;
constexpr uint64_t tail_call_helper = 12;
constexpr uint64_t spin_lock_helper = 93;

// More processors than shards only share them: every increment is atomic.
constexpr uint64_t max_shards = 64;
constexpr uint64_t max_counter_bytes = uint64_t{1} << 20;

std::optional<uint64_t> helper_of(const ir::Function& function, const ir::Instruction& call) {
  const ir::Instruction& callee = function[call.a];
  return callee.op == Op::constant ? std::optional(callee.bits()) : std::nullopt;
}

// Whether the instructions after this one might never run.
bool may_leave(const ir::Function& function, const ir::Instruction& instruction) {
  if (instruction.op == Op::call)
    return helper_of(function, instruction).value_or(tail_call_helper) == tail_call_helper;
  if (instruction.op == Op::assembly) {
    const auto pieces = function.assembly(instruction).source->pieces;
    return std::any_of(pieces.begin(), pieces.end(),
                       [](const auto& piece) { return !piece.text.empty(); });
  }
  return instruction.op == Op::packet_load || instruction.op == Op::assembly_goto;
}

bool takes_locks(const ir::Module& module) {
  for (const ir::Symbol& symbol : module.symbols) {
    if (!symbol.is_live) continue;
    const ir::Function* function = symbol.function.body.get();
    if (!symbol.is_defined && symbol.name.text().find("spin_lock") != std::string_view::npos)
      return true;
    if (!function) continue;
    for (const ir::Block& block : function->blocks) {
      for (const Value value : block.instructions) {
        const ir::Instruction& instruction = (*function)[value];
        if (instruction.op == Op::call && helper_of(*function, instruction) == spin_lock_helper)
          return true;
      }
    }
  }
  return false;
}

// Places the increments of one function. They lack their base until its shard is chosen.
class Placement {
 public:
  Placement(ir::Function& function, profile::Table& table, std::vector<uint32_t>& counter_of_path)
      : function_(function),
        table_(table),
        counter_of_path_(counter_of_path),
        flow_(function),
        leads_to_sites_(function.blocks.size()),
        incoming_(function.blocks.size(), Path::none) {}

  std::vector<Value> run() {
    const auto order = flow_.order();
    for (auto block = order.rbegin(); block != order.rend(); ++block) {
      const auto& instructions = function_[*block].instructions;
      leads_to_sites_[*block] =
          continues(*block) || std::any_of(instructions.begin(), instructions.end(),
                                           [&](Value value) { return is_site(value); });
    }
    for (const BlockId block : order) rewrite(block);
    return std::move(increments_);
  }

 private:
  bool is_site(Value value) const {
    return function_[value].op == Op::count && !table_.sites[function_[value].index].empty();
  }
  bool has_one_predecessor(BlockId block) const { return flow_.predecessors(block).size() == 1; }

  // Whether a later site can share the increments of this block's path.
  bool continues(BlockId block) const {
    const auto& edges = function_[block].successors;
    return std::any_of(edges.begin(), edges.end(), [&](const ir::Edge& edge) {
      return has_one_predecessor(edge.target) && leads_to_sites_[edge.target];
    });
  }

  Value increment(uint32_t path, Location location) {
    uint32_t& counter = counter_of_path_[path];
    if (counter == Path::none) {
      counter = table_.counters.size();
      table_.counters.push_back(path);
    }
    const Value one = function_.constant(ir::Type::i64, 1);
    return increments_.emplace_back(
        function_.values.add({.op = Op::atomic_add,
                              .type = ir::Type::i64,
                              .size = profile::counter_size,
                              .alignment = profile::counter_size,
                              .flags = {.is_relaxed = true},
                              .b = one,
                              .offset = static_cast<int32_t>(counter * profile::counter_size),
                              .location = location}));
  }

  void rewrite(BlockId block) {
    uint32_t path = incoming_[block];
    bool is_own_path = false;
    std::vector<Value> rewritten;
    for (const Value value : function_[block].instructions) {
      const ir::Instruction instruction = function_[value];
      if (is_site(value)) {
        if (!std::exchange(is_own_path, true)) {
          table_.paths.push_back({std::exchange(path, table_.paths.size())});
          counter_of_path_.push_back(Path::none);
        }
        table_.paths[path].sites.push_back(instruction.index);
      }
      const bool ends_here = may_leave(function_, instruction) ||
                             (ir::is_terminator(instruction.op) && !continues(block));
      if (ends_here && path != Path::none) {
        rewritten.push_back(increment(std::exchange(path, Path::none), instruction.location));
        is_own_path = false;
      }
      if (instruction.op != Op::count) rewritten.push_back(value);
    }
    function_[block].instructions = std::move(rewritten);
    if (path == Path::none) return;
    for (uint32_t index = 0; index < function_[block].successors.size(); ++index) {
      const BlockId target = function_[block].successors[index].target;
      if (has_one_predecessor(target)) {
        incoming_[target] = path;
      } else {
        count_edge({block, index}, path);
      }
    }
  }

  // The new block takes the edge's arguments, so that compared values keep their new names.
  void count_edge(ir::EdgeId id, uint32_t path) {
    const Location location = function_[function_[id.source].terminator()].location;
    const BlockId middle = function_.add_block();
    ir::Edge onward = std::exchange(ir::edge_at(function_, id), {middle});
    for (std::size_t i = 0; i < onward.arguments.size(); ++i) {
      Value& argument = onward.arguments[i];
      if (ir::is_floating(function_[argument].op)) continue;
      ir::edge_at(function_, id).arguments.push_back(argument);
      argument =
          function_.add_parameter(middle, function_[function_[onward.target].parameters[i]].type);
    }
    function_[middle].instructions.push_back(increment(path, location));
    function_.append(middle, {.op = Op::jump, .location = location});
    function_[middle].successors.push_back(std::move(onward));
  }

  ir::Function& function_;
  profile::Table& table_;
  std::vector<uint32_t>& counter_of_path_;
  const ir::ControlFlow flow_;
  IdVector<BlockId, uint8_t> leads_to_sites_;
  IdVector<BlockId, uint32_t> incoming_;
  std::vector<Value> increments_;
};

// Computed on entry: no helper may be called later, while a lock is held.
Value shard_of_processor(ir::Symbol& symbol, Value first_shard, const profile::Table& table) {
  ir::Function& function = *symbol.function.body;
  std::vector<Value> prologue;
  const auto add = [&](ir::Instruction instruction) {
    instruction.location = symbol.location;
    return prologue.emplace_back(function.values.add(instruction));
  };
  const auto number = [&](uint64_t bits) { return function.constant(ir::Type::i64, bits); };
  const auto call = static_cast<uint32_t>(function.calls.size());
  function.calls.emplace_back();
  const Value processor =
      add({.op = Op::call, .type = ir::Type::i64, .a = number(processor_id_helper), .index = call});
  const Value shard = add({.op = Op::bit_and,
                           .type = ir::Type::i64,
                           .a = processor,
                           .b = number(table.shard_count - 1)});
  const Value offset = add(
      {.op = Op::mul, .type = ir::Type::i64, .a = shard, .b = number(profile::shard_size(table))});
  const Value base = add({.op = Op::add, .type = ir::Type::ptr, .a = first_shard, .b = offset});
  std::vector<Value>& entry = function[ir::Function::entry].instructions;
  entry.insert(entry.begin(), prologue.begin(), prologue.end());
  return base;
}

// It is static, so that the counters of linked objects lie side by side.
ir::Symbol counters_variable(const profile::Table& table, Location location,
                             const Environment& environment) {
  const std::string_view bytes = environment.arena.copy_text(profile::encode_counters(table));
  const types::Type* byte = environment.types.integer(types::IntegerKind::unsigned_char);
  return {.kind = ir::Symbol::Kind::variable,
          .name = environment.names.intern("osmia.fields"),
          .linkage = ir::Linkage::internal,
          .is_defined = true,
          .alignment = profile::cache_line,
          .section = profile::section_name,
          .location = location,
          .variable = {.type = environment.types.array_of(byte, bytes.size()),
                       .size = bytes.size(),
                       .contents = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()}}};
}

}  // namespace

void add_field_counters(ir::Module& module, profile::Table table, const Environment& environment) {
  std::vector<uint32_t> counter_of_path;
  std::vector<std::pair<ir::SymbolId, std::vector<Value>>> counted;
  for (const ir::SymbolId id : module.symbols.ids()) {
    if (!module[id].is_live || !module[id].function.body) continue;
    std::vector<Value> increments =
        Placement(*module[id].function.body, table, counter_of_path).run();
    if (!increments.empty()) counted.emplace_back(id, std::move(increments));
  }
  if (counted.empty()) return;

  table.shard_count = std::bit_floor(
      std::clamp<uint64_t>(max_counter_bytes / profile::shard_size(table), 1, max_shards));
  const ir::SymbolId counters =
      module.symbols.add(counters_variable(table, module[counted[0].first].location, environment));
  const bool has_locks = takes_locks(module);
  for (const auto& [id, increments] : counted) {
    ir::Function& function = *module[id].function.body;
    Value base = function.address_of(counters);
    // A static function may be entered with a lock held, and then shares the first shard.
    if (!has_locks || module[id].linkage != ir::Linkage::internal)
      base = shard_of_processor(module[id], base, table);
    for (const Value increment : increments) function[increment].a = base;
  }
}

}  // namespace osmia::lower

// Counts must be exact on any number of processors, and cheap on the packet path.
//
// XDP and tc programs are never entered twice on one processor, so they use plain additions, in a
// per-CPU map. Other code can be interrupted, so it adds atomically, in a shard of a variable that
// its processor's number chooses.

#include "lower/field_counters.h"

#include <algorithm>
#include <bit>

#include "lower/field_loops.h"
#include "lower/field_paths.h"
#include "profile/encoding.h"
#include "support/text.h"
#include "target/helpers.h"

namespace osmia::lower {
namespace {

using ir::BlockId;
using ir::Op;
using ir::Type;
using ir::Value;
using profile::counter_size;

constexpr uint64_t map_lookup_helper = 1;
constexpr uint64_t processor_id_helper = 8;
constexpr uint64_t per_cpu_array = 6;
constexpr uint64_t max_per_cpu_bytes = 32 * 1024;

constexpr uint64_t max_shards = 64;
constexpr uint64_t max_shard_bytes = uint64_t{1} << 20;

constexpr std::string_view packet_program_kinds[] = {"xdp",        "xdp.frags", "tc",    "tcx",
                                                     "classifier", "action",    "netkit"};

bool is_packet_program(const ir::Symbol& symbol) {
  std::string_view section = symbol.section;
  consume_prefix(section, "?");
  const std::string_view kind = consume_until(section, '/');
  return std::count(std::begin(packet_program_kinds), std::end(packet_program_kinds), kind) != 0;
}

bool takes_lock(const ir::Symbol& symbol) {
  if (!symbol.is_live) return false;
  const ir::Function* function = symbol.function.body.get();
  if (!function)
    return symbol.is_function() && symbol.name.text().find("spin_lock") != std::string_view::npos;
  return std::any_of(function->values.begin(), function->values.end(),
                     [&](const ir::Instruction& instruction) {
                       return called_helper(*function, instruction) == target::spin_lock_helper;
                     });
}

// Each function finds its counters on entry: later it may hold a lock, and then call no helper.
class Increments {
 public:
  explicit Increments(ir::Symbol& symbol)
      : function_(*symbol.function.body), location_(symbol.location) {}

  void use_first_shard(ir::SymbolId shards) { expand(function_.address_of(shards), true); }

  void use_shard_of_processor(ir::SymbolId shards, const profile::Table& table) {
    const Value processor = call(processor_id_helper, Type::i64, {});
    const Value shard = binary(Op::bit_and, processor, table.shard_count - 1);
    const Value offset = binary(Op::mul, shard, profile::shard_size(table));
    const Value base =
        add({.op = Op::add, .type = Type::ptr, .a = function_.address_of(shards), .b = offset});
    std::vector<Value>& entry = function_[ir::Function::entry].instructions;
    entry.insert(entry.begin(), added_.begin(), added_.end());
    expand(base, true);
  }

  // The key is the zero that the shards start with, which also ties the program to their table.
  void use_per_cpu_map(ir::SymbolId map, ir::SymbolId shards) {
    const BlockId body = function_.add_block();
    const BlockId impossible = function_.add_block();
    const Value base = function_.add_parameter(body, Type::ptr);
    function_.append(impossible, {.op = Op::return_,
                                  .type = Type::i32,
                                  .a = function_.constant(Type::i32, 0),
                                  .location = location_});

    const Value found =
        call(map_lookup_helper, Type::ptr,
             {{function_.address_of(map), Type::ptr}, {function_.address_of(shards), Type::ptr}});
    add({.op = Op::branch,
         .type = Type::ptr,
         .condition = ir::Condition::not_equal,
         .a = found,
         .b = function_.constant(Type::i64, 0)});
    ir::Block& entry = function_[ir::Function::entry];
    function_[body].instructions = std::exchange(entry.instructions, added_);
    function_[body].successors = std::exchange(entry.successors, {{body, {found}}, {impossible}});
    expand(base, false);
  }

 private:
  Value add(ir::Instruction instruction) {
    instruction.location = location_;
    return added_.emplace_back(function_.values.add(instruction));
  }

  Value binary(Op op, Value a, uint64_t b) {
    return add({.op = op, .type = Type::i64, .a = a, .b = function_.constant(Type::i64, b)});
  }

  Value call(uint64_t helper, Type result, std::vector<ir::Argument> arguments) {
    const auto index = static_cast<uint32_t>(function_.calls.size());
    function_.calls.push_back({std::move(arguments)});
    return add({.op = Op::call,
                .type = result,
                .a = function_.constant(Type::i64, helper),
                .index = index});
  }

  Value access(Op op, Value base, uint32_t counter, Value operand = {}) {
    return add({.op = op,
                .type = Type::i64,
                .size = counter_size,
                .alignment = counter_size,
                .flags = {.is_relaxed = op == Op::atomic_add},
                .a = base,
                .b = operand,
                .offset = static_cast<int32_t>(profile::counter_offset(counter))});
  }

  void expand(Value base, bool is_atomic) {
    for (ir::Block& block : function_.blocks) {
      added_.clear();
      for (const Value value : block.instructions) {
        const ir::Instruction mark = function_[value];
        location_ = mark.location;
        if (mark.op != Op::count) {
          added_.push_back(value);
          continue;
        }
        const Value amount = mark.a ? mark.a : function_.constant(Type::i64, 1);
        if (is_atomic) {
          access(Op::atomic_add, base, mark.index, amount);
        } else {
          const Value old = access(Op::load, base, mark.index);
          access(Op::store, base, mark.index,
                 add({.op = Op::add, .type = Type::i64, .a = old, .b = amount}));
        }
      }

      block.instructions = added_;
    }
  }

  ir::Function& function_;
  Location location_;
  std::vector<Value> added_;
};

// It is static, so that the counters of linked objects lie side by side.
ir::Symbol shards_variable(const profile::Table& table, Location location,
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

// A map definition holds each number as the length of an array.
ir::Symbol per_cpu_map(const profile::Table& table, Location location,
                       const Environment& environment) {
  types::TypeTable& types = environment.types;
  const std::pair<std::string_view, uint64_t> properties[] = {
      {"type", per_cpu_array},
      {"max_entries", 1},
      {"key_size", 4},
      {"value_size", profile::shard_size(table)}};
  std::vector<types::Member> members;
  for (const auto& [name, number] : properties) {
    const types::Type* array = types.array_of(types.integer(types::IntegerKind::int_), number);
    members.push_back(
        {environment.names.intern(name), types.pointer_to(array), 64 * members.size()});
  }
  types::RecordType* definition = types.make_record({}, false, location);
  types.complete(*definition, members, 8 * members.size(), 8);
  return {.kind = ir::Symbol::Kind::variable,
          .name = environment.names.intern(table.per_cpu_map),
          .is_defined = true,
          .alignment = 8,
          .section = ".maps",
          .location = location,
          .variable = {.type = definition, .size = definition->size()}};
}

}  // namespace

void add_field_counters(ir::Module& module, profile::Table table, bool is_always_atomic,
                        const Environment& environment) {
  std::vector<ir::SymbolId> counted;
  for (const ir::SymbolId id : module.symbols.ids()) {
    ir::Function* function = module[id].function.body.get();
    if (module[id].is_live && function && place_counters(*function, table)) counted.push_back(id);
  }
  if (counted.empty()) return;

  const uint64_t shard_size = profile::shard_size(table);
  const bool allows_map =
      !is_always_atomic && environment.options.has_btf && shard_size <= max_per_cpu_bytes;
  const auto uses_map = [&](ir::SymbolId id) {
    return allows_map && is_packet_program(module[id]);
  };
  if (!std::all_of(counted.begin(), counted.end(), uses_map)) {
    table.shard_count =
        std::bit_floor(std::clamp<uint64_t>(max_shard_bytes / shard_size, 1, max_shards));
  }
  const Location location = module[counted[0]].location;
  ir::SymbolId map;
  if (const auto user = std::find_if(counted.begin(), counted.end(), uses_map);
      user != counted.end()) {
    table.per_cpu_map = profile::per_cpu_map_name(table, std::string(module[*user].name.text()));
    map = module.symbols.add(per_cpu_map(table, location, environment));
  }
  const ir::SymbolId shards = module.symbols.add(shards_variable(table, location, environment));

  const bool has_locks = std::any_of(module.symbols.begin(), module.symbols.end(), takes_lock);
  for (const ir::SymbolId id : counted) {
    count_rounds_in_registers(*module[id].function.body);
    Increments increments(module[id]);
    if (uses_map(id)) {
      increments.use_per_cpu_map(map, shards);
    } else if (has_locks && module[id].linkage == ir::Linkage::internal) {
      increments.use_first_shard(shards);  // it may be entered with the lock held
    } else {
      increments.use_shard_of_processor(shards, table);
    }
  }
}

}  // namespace osmia::lower

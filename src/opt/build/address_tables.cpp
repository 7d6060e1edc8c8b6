#include <algorithm>

#include "opt/build/constant_data.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr int64_t max_entries = 1024;

// A load from `table + stride * index`, for an index from `first` to `last`.
struct Lookup {
  Value table;
  Value index;
  int64_t stride = 1;
  int64_t step = 1;  // between the indexes that are possible
  int64_t first = 0;
  int64_t last = 0;
  bool is_bounded = false;  // no other index can occur
};

std::optional<Lookup> find_lookup(const Builder& builder, const ir::Instruction& load) {
  const ir::Instruction sum = builder[load.a];
  if (load.size != 8 || load.flags.is_volatile || sum.op != Op::add) return std::nullopt;
  const ir::VariableInfo* variable = constant_variable(builder, sum.a);
  if (!variable || variable->addresses.empty()) return std::nullopt;

  Lookup lookup{sum.a, sum.b};
  const ir::Instruction scaled = builder[sum.b];
  const uint64_t amount = is_binary(scaled.op) ? builder.constant_of(scaled.b).value_or(0) : 0;
  if (scaled.type == Type::i64 && amount > 0 && amount < (scaled.op == Op::mul ? 65536 : 16) &&
      (scaled.op == Op::mul || scaled.op == Op::shift_left)) {
    lookup.index = scaled.a;
    lookup.stride = scaled.op == Op::mul ? static_cast<int64_t>(amount) : int64_t{1} << amount;
  }
  if (load.offset % 8 != 0) return std::nullopt;
  lookup.step = 8 / static_cast<int64_t>(alignment_at(8, lookup.stride));

  const int64_t room = static_cast<int64_t>(variable->size) - 8 - load.offset;
  const facts::Interval inside{-(load.offset / lookup.stride), room / lookup.stride};
  const facts::Interval possible = builder.range(lookup.index).interval(Type::i64);
  lookup.is_bounded = possible.min >= inside.min && possible.max <= inside.max;
  lookup.first = std::clamp(possible.min, inside.min, std::max(inside.min, inside.max));
  lookup.first += -lookup.first & (lookup.step - 1);
  lookup.last = std::min(possible.max, inside.max);
  const bool is_usable = load.offset >= 0 && room >= 0 && lookup.first <= lookup.last &&
                         (lookup.last - lookup.first) / lookup.step < max_entries;
  return is_usable ? std::optional(lookup) : std::nullopt;
}

}  // namespace

bool reads_address_table(const Builder& builder, const ir::Instruction& load) {
  ir::Instruction folded = load;
  builder.fold_offset(folded);
  return find_lookup(builder, folded).has_value();
}

Value choose_from_table(Builder& builder, ir::Instruction load) {
  builder.fold_offset(load);
  const Lookup lookup = *find_lookup(builder, load);
  // An index that is not known to be in bounds must still come before the verifier.
  ir::Instruction probe = load;
  probe.flags.is_volatile = true;

  load.a = lookup.table;

  std::vector<Value> entries;
  for (int64_t index = lookup.first; index <= lookup.last; index += lookup.step) {
    ir::Instruction entry = load;
    entry.offset += static_cast<int32_t>(index * lookup.stride);
    entries.push_back(read_constant(builder, entry));
  }
  const auto is_missing = [](Value entry) { return !entry; };
  const auto is_number = [&](Value entry) { return builder.constant_of(entry).has_value(); };
  if (std::any_of(entries.begin(), entries.end(), is_missing)) return {};
  builder.context().summaries[builder[lookup.table].symbol()].is_probed = true;
  if (std::all_of(entries.begin(), entries.end(), is_number)) return {};
  if (!lookup.is_bounded) builder.load(probe);

  std::vector<Arrival> arrivals;
  for (std::size_t position = 0; position + 1 < entries.size(); ++position) {
    if (entries[position] == entries[position + 1]) continue;
    const Value limit = builder.constant(lookup.first + position * lookup.step);
    auto [chosen, rest] =
        builder.fork({ir::Condition::signed_less_equal, Type::i64, lookup.index, limit});
    arrivals.push_back({std::move(chosen), {entries[position]}});
    builder.resume(std::move(rest));
  }
  arrivals.push_back({builder.suspend(), {entries.back()}});
  const Type type = Type::ptr;
  return builder.join(arrivals, {&type, 1})[0];
}

}  // namespace osmia::opt

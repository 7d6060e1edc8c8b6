#include <algorithm>

#include "opt/build/constant_data.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr std::size_t max_entries = 1024;
constexpr uint64_t max_local_table = 256;

// The size of what a pointer leads to, if that is a table which may hold addresses; or zero.
uint64_t table_size(const Builder& builder, Value base, const ir::Instruction& load) {
  if (builder[base].op == Op::slot_address) {
    const uint64_t size = builder.function().slots[builder[base].slot()].size;
    return load.type == Type::ptr && size <= max_local_table ? size : 0;
  }
  const ir::VariableInfo* variable = constant_variable(builder, base);
  return variable && !variable->addresses.empty() ? variable->size : 0;
}

// A load from a table at a variable place.
class Lookup {
 public:
  Lookup(Builder& builder, const ir::Instruction& load, const LinearForm& form)
      : builder_(builder), load_(load), form_(form), start_(form.constant + load.offset) {}

  // Returns whether every entry that the load may read is known, and one is an address.
  bool find_entries();
  Value choose();

 private:
  struct Entry {
    int64_t distance;  // from the start
    Value value;
  };

  std::vector<int64_t> possible_distances(int64_t size);

  Builder& builder_;
  const ir::Instruction& load_;
  const LinearForm& form_;
  const int64_t start_;
  std::vector<Entry> entries_;
  bool is_bounded_ = true;  // no other entry can be meant
};

std::vector<int64_t> Lookup::possible_distances(int64_t size) {
  std::vector<int64_t> distances{0};
  for (const auto& [value, scale] : form_.terms) {
    const facts::Interval possible = builder_.range(value).interval(Type::i64);
    is_bounded_ &= possible.min >= -size / scale && possible.max <= size / scale;
    // Of several indexes, each stays within its own array.
    const int64_t lowest = std::max(possible.min, form_.terms.size() == 1 ? -size / scale : 0);
    const int64_t highest = std::min(possible.max, size / scale);
    const int64_t step = 8 / static_cast<int64_t>(alignment_at(8, scale));
    if (static_cast<int64_t>(distances.size()) * ((highest - lowest) / step) >
        int64_t{64 * max_entries})
      return {};
    for (const int64_t earlier : std::exchange(distances, {})) {
      for (int64_t index = lowest + (-lowest & (step - 1)); index <= highest; index += step)
        distances.push_back(earlier + index * scale);
    }
    is_bounded_ &= lowest == possible.min && (builder_.range(value).bits() & (step - 1)) == 0;
    std::ranges::sort(distances);
    distances.erase(std::unique(distances.begin(), distances.end()), distances.end());
  }
  const auto is_outside = [&](int64_t distance) {
    return start_ + distance < 0 || start_ + distance + 8 > size;
  };
  is_bounded_ &= std::erase_if(distances, is_outside) == 0;
  return distances;
}

bool Lookup::find_entries() {
  const std::vector<int64_t> distances =
      possible_distances(static_cast<int64_t>(table_size(builder_, form_.base, load_)));
  if (start_ % 8 != 0 || distances.size() > max_entries) return false;
  const bool is_local = builder_[form_.base].op == Op::slot_address;
  for (const int64_t distance : distances) {
    ir::Instruction entry = load_;
    entry.a = form_.base;
    entry.offset = static_cast<int32_t>(start_ + distance);
    const Value value = is_local ? builder_.recall(entry) : read_constant(builder_, entry);
    if (!value) return false;
    entries_.push_back({distance, value});
  }
  if (!is_local) builder_.context().summaries[builder_[form_.base].symbol()].is_probed = true;
  return std::ranges::any_of(
      entries_, [&](const Entry& entry) { return !builder_.constant_of(entry.value); });
}

Value Lookup::choose() {
  // An index that is not known to be in bounds must still come before the verifier.
  ir::Instruction probe = load_;
  probe.flags.is_volatile = true;
  probe.type = Type::i64;
  if (!is_bounded_) builder_.load(probe);

  Value index = form_.terms[0].value;
  int64_t unit = form_.terms[0].scale;
  if (form_.terms.size() > 1) {
    index = builder_.constant(0);
    unit = 1;
    for (const auto& [value, scale] : form_.terms) {
      index = builder_.binary(Op::add, Type::i64, index,
                              builder_.binary(Op::mul, Type::i64, value, scale));
    }
  }
  std::vector<Arrival> arrivals;
  for (auto entry = entries_.begin(); entry + 1 != entries_.end(); ++entry) {
    if (entry->value == entry[1].value) continue;
    auto [chosen, rest] = builder_.fork({ir::Condition::signed_less_equal, Type::i64, index,
                                         builder_.constant(entry->distance / unit)});
    arrivals.push_back({std::move(chosen), {entry->value}});
    builder_.resume(std::move(rest));
  }
  arrivals.push_back({builder_.suspend(), {entries_.back().value}});
  const Type type = Type::ptr;
  return builder_.join(arrivals, {&type, 1})[0];
}

std::optional<LinearForm> form_of_lookup(const Builder& builder, const ir::Instruction& load) {
  if (load.size != 8 || load.flags.is_volatile || load.relocation() ||
      builder[load.a].op != Op::add ||
      table_size(builder, builder.provenance().root(load.a), load) == 0) {
    return std::nullopt;
  }
  std::optional<LinearForm> form = linear_form(builder, load.a);
  return form && !form->terms.empty() && is_floating(builder[form->base].op) ? form : std::nullopt;
}

}  // namespace

bool reads_address_table(const Builder& builder, const ir::Instruction& load) {
  return form_of_lookup(builder, load).has_value();
}

Value choose_from_table(Builder& builder, const ir::Instruction& load) {
  const std::optional<LinearForm> form = form_of_lookup(builder, load);
  if (!form) return {};
  Lookup lookup(builder, load, *form);
  return lookup.find_entries() ? lookup.choose() : Value();
}

}  // namespace osmia::opt

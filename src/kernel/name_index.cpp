#include "kernel/name_index.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "support/text.h"

namespace osmia::kernel {

using btf::Kind;
using Space = Declared::Space;

namespace {

// The ends of a name tell it from nearly all others, and take no loop to read.
uint32_t hash_of(std::string_view name) {
  uint64_t words[3] = {};
  if (name.size() >= 8) {
    std::memcpy(&words[0], name.data(), 8);
    std::memcpy(&words[1], name.data() + (name.size() - 8) / 2, 8);
    std::memcpy(&words[2], name.data() + name.size() - 8, 8);
  } else {
    for (const char letter : name) words[0] = words[0] << 8 | static_cast<uint8_t>(letter);
  }
  constexpr uint64_t odd = 0x9e3779b97f4a7c15;
  const uint64_t mixed =
      std::rotl((words[0] + name.size()) * odd, 29) + std::rotl(words[1] * odd, 41) + words[2];
  return (mixed ^ mixed >> 32) * odd >> 32;
}

}  // namespace

NameIndex::NameIndex(const BtfReader& btf, Arena& arena)
    : btf_(btf),
      entries_(static_cast<Entry*>(
          arena.allocate((btf.name_count() + 1) * sizeof(Entry), alignof(Entry)))) {
  // A compilation looks up few names, so short lists matter less than a small table.
  const std::size_t count = std::bit_ceil(btf.name_count() / 4 + 1);
  buckets_ = {static_cast<uint32_t*>(arena.allocate(count * sizeof(uint32_t), alignof(uint32_t))),
              count};
  std::fill(buckets_.begin(), buckets_.end(), 0);

  // Last first, so that each list is in the order of the file.
  std::vector<TypeId> fastcalls;
  for (auto id = btf.naming_types().rbegin(); id != btf.naming_types().rend(); ++id) {
    const BtfType type = btf[*id];
    if (type.kind() == Kind::decl_tag) {
      const TypeId target = type.inner();
      if (target == 0 || btf[target].kind() != Kind::function) continue;
      if (type.name() == "bpf_kfunc") add({target}, btf[target].name());
      if (type.name() == "bpf_fastcall") fastcalls.push_back(target);
      continue;
    }
    if (type.kind() == Kind::enumeration || type.kind() == Kind::enumeration64) {
      for (uint32_t i = type.count(); i-- > 0;)
        add({*id, type.item(i)}, type.name_at(type.item(i)));
    }
    if (type.word(0) != 0) add({*id}, type.name());
  }
  fastcalls_ = arena.copy(fastcalls);
}

void NameIndex::add(Declared declared, std::string_view name) {
  const uint32_t hash = hash_of(name);
  uint32_t& first = buckets_[hash & (buckets_.size() - 1)];
  entries_[entry_count_] = {declared, hash, first};
  first = entry_count_++;
}

Space NameIndex::space_of(Declared declared) const {
  const BtfType type = btf_[declared.type];
  if (declared.word != 0 || type.kind() == Kind::typedef_ || type.kind() == Kind::function)
    return Space::ordinary;
  const bool is_record = type.kind() == Kind::struct_ || type.kind() == Kind::union_;
  return is_record || (type.kind() != Kind::forward && type.count() != 0) ? Space::tag
                                                                          : Space::forward_tag;
}

// Until `visit` returns true.
template <class Visit>
void NameIndex::for_each(std::string_view name, Space space, Visit visit) const {
  const uint32_t hash = hash_of(name);
  for (uint32_t index = buckets_[hash & (buckets_.size() - 1)]; index != 0;
       index = entries_[index].next) {
    const Declared declared = entries_[index].declared;
    if (entries_[index].hash == hash && btf_[declared.type].name_at(declared.word) == name &&
        space_of(declared) == space && visit(declared)) {
      return;
    }
  }
}

Declared NameIndex::find_nth(std::string_view name, Space space, uint64_t ordinal) const {
  Declared found;
  for_each(name, space, [&](Declared each) {
    if (--ordinal == 0) found = each;
    return ordinal == 0;
  });
  return found;
}

Declared NameIndex::find(std::string_view name, Space space) const {
  const Declared found = find_nth(name, space, 1);
  if (found.type) return found;
  constexpr std::string_view separator = "___";
  const std::size_t end = name.rfind(separator);
  const auto ordinal = end == std::string_view::npos
                           ? std::nullopt
                           : parse_decimal(name.substr(end + separator.size()));
  return ordinal > 1U ? find_nth(name.substr(0, end), space, *ordinal) : found;
}

unsigned NameIndex::ordinal_of(Declared declared) const {
  unsigned ordinal = 0;
  for_each(btf_[declared.type].name_at(declared.word), space_of(declared), [&](Declared each) {
    ++ordinal;
    return each == declared;
  });
  return ordinal;
}

bool NameIndex::is_fastcall(TypeId function) const {
  return std::find(fastcalls_.begin(), fastcalls_.end(), function) != fastcalls_.end();
}

}  // namespace osmia::kernel

#include "ir/relocation_table.h"

#include <boost/container_hash/hash.hpp>

namespace osmia::ir {

RelocationTable::RelocationTable(Module& module, Arena& arena) : module_(module), arena_(arena) {
  for (const RelocationId id : module.relocations.ids()) ids_.emplace(module.relocations[id], id);
}

RelocationId RelocationTable::intern(types::CoreRelocation relocation) {
  if (const auto known = ids_.find(relocation); known != ids_.end()) return known->second;
  relocation.access = arena_.copy(relocation.access);
  const RelocationId id = module_.relocations.add(relocation);
  ids_.emplace(relocation, id);
  return id;
}

std::size_t RelocationTable::Hash::operator()(const types::CoreRelocation& relocation) const {
  std::size_t hash = boost::hash_range(relocation.access.begin(), relocation.access.end());
  boost::hash_combine(hash, relocation.root);
  boost::hash_combine(hash, relocation.kind);
  return hash;
}

}  // namespace osmia::ir

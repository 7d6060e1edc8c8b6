#include "syntax/check/scopes.h"

namespace osmia::syntax {

void Scopes::add_chunk() {
  chunks_.push_back(
      static_cast<Binding*>(arena_.allocate(chunk_size * sizeof(Binding), alignof(Binding))));
}

void Scopes::bind_local(Name name, const Binding& binding) {
  uint32_t& number = slot(name, binding);
  locals_.push_back({binding, name, number});
  number = (locals_.size() - 1) | local_bit;
}

uint32_t& Scopes::outermost(uint32_t& number) {
  uint32_t* link = &number;
  while (*link & local_bit) link = &locals_[*link - local_bit].shadowed;
  return *link;
}

Binding* Scopes::find_in_file(Name name) {
  if (!outermost(name->ordinary) && lazy_) lazy_->declare_ordinary(name);
  return at(outermost(name->ordinary));
}

void Scopes::bind_in_file(Name name, const Binding& binding) {
  outermost(slot(name, binding)) = add_to_file(binding);
}

std::vector<types::RecordType*> Scopes::file_records() const {
  std::vector<types::RecordType*> records;
  for (uint32_t i = 0; i < file_count_; ++i) {
    const Binding& binding = chunks_[i / chunk_size][i % chunk_size];
    if (binding.kind == Binding::Kind::tag && binding.type->is_record()) {
      records.push_back(static_cast<types::RecordType*>(binding.type));
    }
  }
  return records;
}

std::vector<Name> Scopes::value_names() const {
  std::vector<Name> names;
  for (auto local = locals_.rbegin(); local != locals_.rend(); ++local) {
    if (local->binding.kind == Binding::Kind::declaration) names.push_back(local->name);
  }
  for (uint32_t i = 0; i < file_count_; ++i) {
    const Binding& binding = chunks_[i / chunk_size][i % chunk_size];
    if (binding.kind == Binding::Kind::declaration) {
      names.push_back(binding.declaration->name);
    } else if (binding.kind == Binding::Kind::enumerator) {
      const auto enumerators = binding.type->enumeration()->enumerators();
      if (binding.position < enumerators.size())
        names.push_back(enumerators[binding.position].name);
    }
  }
  return names;
}

}  // namespace osmia::syntax

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/arena.h"
#include "support/location.h"
#include "support/name.h"
#include "syntax/ast/declaration.h"

namespace osmia::syntax {

// What a name means.
struct Binding {
  enum class Kind : uint8_t { declaration, typedef_, enumerator, tag };

  Binding(Declaration& declaration, Location at)
      : declaration(&declaration), location(at), kind(Kind::declaration) {}
  Binding(Kind kind, types::Type* type, Location at, uint32_t position = 0)
      : type(type), location(at), kind(kind), position(position) {}

  union {
    Declaration* declaration;
    types::Type* type;  // the typedef, the enumerator's enum, or the tagged type
  };
  Location location;
  Kind kind : 2;
  bool is_used : 1 = false;
  bool is_deprecated : 1 = false;
  uint32_t position : 28 = 0;  // of an enumerator; or a TagKind
};
static_assert(sizeof(Binding) == 16);

// Declares names at file scope only when they are first looked for.
class LazyDeclarations {
 public:
  virtual void declare_ordinary(Name name) = 0;
  virtual void declare_tag(Name name) = 0;

 protected:
  ~LazyDeclarations() = default;
};

// The ordinary identifiers and tags in force. A name's entry holds the number of its innermost
// binding; leaving a scope undoes those that it made.
class Scopes {
 public:
  struct Local {
    Binding binding;
    Name name;
    uint32_t shadowed;
  };

  // Opens a scope for as long as it lives.
  class Guard {
   public:
    explicit Guard(Scopes& scopes) : scopes_(scopes), outer_start_(scopes.start_) {
      scopes.start_ = scopes.locals_.size();
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
    ~Guard() { scopes_.leave(outer_start_); }

   private:
    Scopes& scopes_;
    uint32_t outer_start_;
  };

  explicit Scopes(Arena& arena) : arena_(arena) {}

  bool is_file_scope() const { return start_ == file_scope; }
  void set_lazy_declarations(LazyDeclarations* lazy) { lazy_ = lazy; }

  // A result is valid until the next name is bound.
  Binding* find(Name name) {
    if (!name->ordinary && lazy_) [[unlikely]]
      lazy_->declare_ordinary(name);
    return at(name->ordinary);
  }
  Binding* find_tag(Name name) {
    if (!name->tag && lazy_) [[unlikely]]
      lazy_->declare_tag(name);
    return at(name->tag);
  }
  Binding* find_in_current(Name name) {
    return is_file_scope() ? find(name) : local(name->ordinary);
  }
  Binding* find_tag_in_current(Name name) {
    return is_file_scope() ? find_tag(name) : local(name->tag);
  }
  // The file-scope meaning of an ordinary identifier, even if it is shadowed.
  Binding* find_in_file(Name name);

  void bind(Name name, const Binding& binding) {
    if (is_file_scope()) {
      slot(name, binding) = add_to_file(binding);
    } else {
      bind_local(name, binding);
    }
  }
  void bind_in_file(Name name, const Binding& binding);

  // What the current scope, which is not the file's, has bound so far.
  std::span<const Local> current() const { return std::span(locals_).subspan(start_); }
  // The names of the variables, functions and enumerators that are in force.
  std::vector<Name> value_names() const;
  std::vector<types::RecordType*> file_records() const;

 private:
  static constexpr uint32_t file_scope = UINT32_MAX;
  static constexpr uint32_t local_bit = 1U << 31;
  static constexpr uint32_t chunk_size = 256;

  static uint32_t& slot(Name name, const Binding& binding) {
    return binding.kind == Binding::Kind::tag ? name->tag : name->ordinary;
  }
  Binding* at(uint32_t number) {
    if (number & local_bit) return &locals_[number - local_bit].binding;
    return number ? &chunks_[(number - 1) / chunk_size][(number - 1) % chunk_size] : nullptr;
  }
  Binding* local(uint32_t number) { return number >= (start_ | local_bit) ? at(number) : nullptr; }
  uint32_t add_to_file(const Binding& binding) {
    if (file_count_ % chunk_size == 0) add_chunk();
    chunks_.back()[file_count_ % chunk_size] = binding;
    return ++file_count_;
  }
  void leave(uint32_t outer_start) {
    for (; locals_.size() > start_; locals_.pop_back()) {
      slot(locals_.back().name, locals_.back().binding) = locals_.back().shadowed;
    }
    start_ = outer_start;
  }
  void add_chunk();
  void bind_local(Name name, const Binding& binding);
  uint32_t& outermost(uint32_t& number);

  Arena& arena_;
  std::vector<Binding*> chunks_;  // file scope; never copied as it grows
  uint32_t file_count_ = 0;
  std::vector<Local> locals_;
  uint32_t start_ = file_scope;  // of the current scope in `locals_`
  LazyDeclarations* lazy_ = nullptr;
};

}  // namespace osmia::syntax

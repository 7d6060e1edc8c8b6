#pragma once

#include <map>

#include "syntax/check/context.h"

namespace osmia::syntax {

// Follows an initializer through its object (C17 6.7.9), and flattens it to a list of stores.
// The parser reports what it reads, in order.
class InitializerBuilder {
 public:
  InitializerBuilder(Context& context, Location at, const Type* type);

  // For `constexpr`: a conversion must not change a value.
  void require_exact_values() { is_exact_ = true; }

  void open_brace(Location at);
  void close_brace(Location at);
  // Starts a list of designators.
  void begin_designation();
  void designate_member(Location at, Name name);
  void designate_elements(Location at, UInt128 first, UInt128 last);
  void add(const Expr* value);

  Initializer finish();
  // The object's type, with the length that an array got from its initializer.
  const Type* type();
  // The bytes that are covered, if a flexible array member goes past the type.
  uint64_t size() const { return extent_; }

 private:
  struct Object {
    const Type* type;
    uint64_t offset;
    const types::Member* bit_field = nullptr;
  };
  // An object that is being filled. A scalar in braces has itself as its only part.
  struct Level {
    Object object;
    bool has_parts;  // is an aggregate, and not the wrapper of the whole object
    bool is_braced;
    bool has_designators = false;
    uint64_t index = 0;
  };
  // `[first ... last]`, until its value is complete.
  struct Range {
    Location location;
    std::size_t level;
    std::size_t brace_depth;
    std::size_t first_element;
    uint64_t repeats;
  };

  static uint64_t part_count(const Level& level);
  bool find_next_part(Location at);
  Object enter_part();
  void push(const Object& object, bool is_braced);
  void advance();
  void finish_item();
  void repeat(const Range& range);
  Level* designated_level();
  void abandon_designation();
  void initialize_whole(const Object& object, const Expr* value);
  InitializerElement zeroing(InitializerElement part);
  bool try_string(const Object& object, const Expr* value);
  void store(const Object& object, const Expr* value);
  void clear(const Object& object);
  void append(const InitializerElement& element);
  void warn_about_missing_members(Location at, const Level& level);
  void resolve_overlaps();

  Context& context_;
  Location location_;
  const Type* type_;
  std::vector<Level> levels_;
  std::vector<Range> ranges_;
  // An element without a value clears what was stored before it.
  std::vector<InitializerElement> elements_;
  // Which member each union holds, by its offset and type.
  std::map<std::pair<uint64_t, const Type*>, uint64_t> active_members_;
  bool is_exact_ = false;
  std::size_t brace_depth_ = 0;
  uint64_t end_bit_ = 0;  // of all stores so far
  uint64_t extent_ = 0;
  uint64_t open_length_ = 0;  // of the array that had none
  bool is_designating_ = false;
  bool has_designator_ = false;  // in the current list
  bool is_abandoned_ = false;    // the current item has nowhere to go
  bool is_out_of_order_ = false;
  bool is_zero_filled_ = false;
};

// `size` is the extent of the initializer.
const Expr* make_compound_literal(Context& context, Location at, const Type* type,
                                  const Initializer& initializer, uint64_t size = 0);

}  // namespace osmia::syntax

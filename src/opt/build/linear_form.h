#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "ir/function.h"

namespace osmia::opt {

class Builder;

// A pointer as its base, plus multiples of a few values, plus a constant. It is the same however
// the source grouped the sum.
struct LinearForm {
  struct Term {
    ir::Value value;
    int64_t scale = 1;
    auto operator<=>(const Term&) const = default;
  };

  ir::Value base;
  boost::container::static_vector<Term, 4> terms;  // in order
  int64_t constant = 0;
};

// Of `pointer + index`; the index may be none. None if there are too many terms.
std::optional<LinearForm> linear_form(const Builder& builder, ir::Value pointer,
                                      ir::Value index = {});

}  // namespace osmia::opt

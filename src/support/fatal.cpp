#include "support/fatal.h"

#include <string_view>

#include "support/format.h"

namespace osmia {

void internal_error(const std::string& what, std::source_location where) {
  std::string_view file = where.file_name();
  file.remove_prefix(file.rfind('/') + 1);
  throw Fatal({}, format("internal compiler error: {} ({}:{})", what, file, where.line()));
}

}  // namespace osmia

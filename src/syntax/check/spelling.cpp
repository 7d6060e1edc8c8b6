#include "syntax/check/spelling.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace osmia::syntax {
namespace {

constexpr std::size_t longest_name = 64;
constexpr std::size_t max_candidates = 100'000;

// The number of insertions, deletions and replacements; `limit` if there are that many or more.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= limit) return limit;
  std::array<std::size_t, longest_name + 1> storage;
  const std::span row(storage.data(), a.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : b) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (a[i - 1] != letter ? 1 : 0);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
    if (*std::min_element(row.begin(), row.end()) >= limit) return limit;
  }
  return std::min(row.back(), limit);
}

}  // namespace

std::string suggest(Name name, std::span<const Name> candidates) {
  if (name.text().size() > longest_name) return {};
  Name best;
  std::size_t limit = std::min<std::size_t>(name.text().size() / 3, 3) + 1;
  for (const Name candidate : candidates.first(std::min(candidates.size(), max_candidates))) {
    const std::size_t distance = edit_distance(name.text(), candidate.text(), limit);
    if (distance < limit) {
      limit = distance;
      best = candidate;
    }
  }
  return best ? format("; did you mean '{}'?", best) : "";
}

}  // namespace osmia::syntax

#include "assembler/branches.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "isa/encoding.h"
#include "support/bits.h"
#include "support/fatal.h"

namespace osmia::assembler {
namespace {

using isa::slot_size;

// In slots. A site that needs no jump over it is taken from half the spacing on.
constexpr uint32_t site_spacing = 4096;
// The length of a hop leaves room for the islands that it passes to grow.
constexpr int64_t hop_length = 16'000;

// Where an island of jumps may go: before the instruction at `offset`.
struct Site {
  uint32_t offset;
  bool is_fallen_into;
  std::vector<uint32_t> hops;
  uint32_t start = 0;  // of the island, once all earlier ones are inserted

  uint32_t size() const { return hops.empty() ? 0 : (is_fallen_into + hops.size()) * slot_size; }
};

// An instruction of the function or of an island. Even zones are the stretches of the function
// between sites, and odd ones are the islands.
struct Place {
  uint32_t zone;
  uint32_t index;  // an offset in the function, or a position in the island

  auto operator<=>(const Place&) const = default;
};

struct Hop {
  Place from;
  Place to;
  bool may_be_long = false;
  bool is_long = false;
};

class Router {
 public:
  Router(const std::string& code, const target::Target& target) : code_(code), target_(target) {}

  void find_sites(std::span<const TextRange> texts) {
    auto text = texts.begin();
    uint32_t last_site = 0;
    bool is_fallen_into = true;
    bool is_usable = false;
    for (uint32_t at = 0; at < code_.size();) {
      const bool is_text = text != texts.end() && text->start == at;
      const uint32_t length = opcode_at(at) == isa::op::ld_imm64 ? 2 * slot_size : slot_size;
      const uint32_t next = is_text ? (text++)->end : at + length;
      const uint32_t spacing = site_spacing * slot_size / (is_fallen_into ? 1 : 2);
      const bool is_due = next - last_site > spacing;
      if (is_usable && is_due && at % slot_size == 0) {
        sites_.push_back({at, is_fallen_into});
        last_site = at;
      }
      // Text may jump to its own end by distance, so whether control leaves it is unknown.
      const bool ends_flow = next - at >= slot_size && isa::ends_flow(opcode_at(next - slot_size));
      is_usable = !(is_text && ends_flow);
      is_fallen_into = !ends_flow;
      at = next;
    }
  }

  void add(const Jump& jump) {
    const bool is_goto = !jump.is_from_text && opcode_at(jump.offset) == isa::jump().opcode;
    hops_.push_back({place_of(jump.offset), place_of(jump.target),
                     is_goto && target_.has_long_jumps(),
                     opcode_at(jump.offset) == isa::long_jump().opcode});
  }

  // Each change makes a hop span fewer sites, so this ends.
  void route() {
    for (bool changed = true; changed;) {
      place_islands();
      changed = false;
      for (uint32_t hop = 0; hop < hops_.size(); ++hop) changed |= shorten(hop);
    }
  }

  std::string rewrite(Displacement& displacement, Location function) const {
    const ByteOrder order{target_.big_endian};
    std::string code;
    uint32_t copied = 0;
    for (const Site& site : sites_) {
      if (site.hops.empty()) continue;
      code.append(code_, copied, site.offset - copied);
      copied = site.offset;
      if (site.is_fallen_into) isa::encode(isa::jump(site.hops.size()), order, code);
      for (std::size_t i = 0; i < site.hops.size(); ++i) isa::encode(isa::jump(), order, code);
      displacement.insert(site.offset, site.size());
      if (site.hops.size() > INT16_MAX) throw too_far(function);
    }
    code.append(code_, copied);
    for (const Hop& hop : hops_) {
      char* instruction = &code[position(hop.from)];
      if (hop.is_long) instruction[0] = isa::long_jump().opcode;
      if (!patch_jump(instruction, distance(hop.from, hop.to), order)) throw too_far(function);
    }
    return code;
  }

 private:
  static Fatal too_far(Location function) {
    return {function,
            "a jump in this function is too far for 16 bits, and there is no room for "
            "an intermediate one; with -mcpu=v4, 'gotol' reaches further"};
  }

  uint8_t opcode_at(uint32_t offset) const { return code_[offset]; }

  Place place_of(uint32_t offset) const {
    const auto after = std::partition_point(
        sites_.begin(), sites_.end(), [&](const Site& site) { return site.offset <= offset; });
    return {static_cast<uint32_t>(2 * (after - sites_.begin())), offset};
  }

  void place_islands() {
    shifts_.assign(1, 0);
    for (Site& site : sites_) {
      site.start = site.offset + shifts_.back();
      shifts_.push_back(shifts_.back() + site.size());
    }
  }

  int64_t position(Place place) const {
    if (place.zone % 2 == 0) return place.index + shifts_[place.zone / 2];
    const Site& site = sites_[place.zone / 2];
    return site.start + (site.is_fallen_into + place.index) * slot_size;
  }

  int64_t distance(Place from, Place to) const {
    return (position(to) - position(from)) / int64_t{slot_size} - 1;
  }

  Place next_free(uint32_t zone) const {
    return {zone, static_cast<uint32_t>(sites_[zone / 2].hops.size())};
  }

  // The farthest island on the way that one hop reaches, or else the nearest. Zero if there is
  // none.
  uint32_t choose_island(const Hop& hop) const {
    const int64_t step = hop.to.zone > hop.from.zone ? 1 : -1;
    uint32_t chosen = 0;
    for (int64_t zone = hop.from.zone + step; (hop.to.zone - zone) * step > 0; zone += step) {
      if (zone % 2 == 0) continue;
      if (chosen && std::abs(distance(hop.from, next_free(zone))) > hop_length) break;
      chosen = zone;
    }
    return chosen;
  }

  bool shorten(uint32_t index) {
    const Hop hop = hops_[index];
    if (hop.is_long || std::abs(distance(hop.from, hop.to)) <= comfortable_reach) return false;
    if (hop.may_be_long) {
      hops_[index].is_long = true;
      return false;
    }
    const uint32_t zone = choose_island(hop);
    if (zone == 0) return false;
    const auto [found, is_new] = islands_.try_emplace({zone, hop.to}, next_free(zone));
    if (is_new) {
      sites_[zone / 2].hops.push_back(hops_.size());
      hops_.push_back({found->second, hop.to, target_.has_long_jumps()});
    }
    hops_[index].to = found->second;
    return true;
  }

  const std::string& code_;
  const target::Target& target_;
  std::vector<Site> sites_;
  std::vector<Hop> hops_;
  std::vector<uint32_t> shifts_;  // of each stretch of the function
  // Jumps to one place share an island's instruction.
  std::map<std::pair<uint32_t, Place>, Place> islands_;
};

}  // namespace

void Displacement::insert(uint32_t before, uint32_t size) {
  offsets_.push_back(before);
  totals_.push_back(size + (totals_.empty() ? 0 : totals_.back()));
}

uint32_t Displacement::operator()(uint32_t offset) const {
  const auto count = std::upper_bound(offsets_.begin(), offsets_.end(), offset) - offsets_.begin();
  return offset + (count == 0 ? 0 : totals_[count - 1]);
}

bool patch_jump(char* instruction, int64_t distance, ByteOrder order) {
  if (static_cast<uint8_t>(instruction[0]) == isa::long_jump().opcode) {
    order.store(instruction + isa::imm_field, distance, 4);
    return fits_signed(distance, 32);
  }
  order.store(instruction + isa::offset_field, distance, 2);
  return fits_signed(distance, 16);
}

Displacement route_jumps(std::string& code, std::span<const Jump> jumps,
                         std::span<const TextRange> texts, const target::Target& target,
                         Location function) {
  Router router(code, target);
  router.find_sites(texts);
  for (const Jump& jump : jumps) router.add(jump);
  router.route();
  Displacement displacement;
  code = router.rewrite(displacement, function);
  return displacement;
}

}  // namespace osmia::assembler

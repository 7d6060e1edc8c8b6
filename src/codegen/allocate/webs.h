#pragma once

#include <span>
#include <vector>

#include "codegen/allocate/liveness.h"

namespace osmia::codegen {

using WebId = Id<struct WebTag>;

// Temps that are never live at once, and save a copy if they share a register or a spill slot.
// Either all of them are live across a call, or none is.
struct Web {
  bool crosses_call = false;
  bool has_parameter = false;  // of a block other than the entry
};

// A copy is needed unless this web has the same register.
struct Affinity {
  WebId other;
  int weight = 0;
};

// Every temp that is not a constant is in one web. Webs are numbered in the order of their starts.
class Webs {
 public:
  Webs(const VirtualCode& code, const Liveness& liveness);

  IdRange<WebId> ids() const { return webs_.ids(); }
  std::size_t size() const { return webs_.size(); }
  const Web& operator[](WebId web) const { return webs_[web]; }
  WebId of(Temp temp) const { return web_of_[temp]; }
  std::span<const Temp> members(WebId web) const { return members_[web]; }
  Ranges ranges(WebId web) const { return ranges_[web]; }
  std::span<const Affinity> affinities(WebId web) const { return affinities_[web]; }

 private:
  IdVector<WebId, Web> webs_;
  IdVector<Temp, WebId> web_of_;
  Lists<WebId, Temp> members_;
  Lists<WebId, Range> ranges_;
  Lists<WebId, Affinity> affinities_;
};

}  // namespace osmia::codegen

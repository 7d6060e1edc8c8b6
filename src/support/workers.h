#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace osmia {

// Shares independent tasks between the calling thread and helper threads. Helpers start only once
// tasks have taken so long that starting them pays, so a small compilation has none.
class Workers {
 public:
  using Task = std::function<void(std::size_t)>;

  // `threads` counts the caller.
  explicit Workers(unsigned threads);
  ~Workers();

  // For each index below `count`, calls `work` on any thread and then `deliver` on this one, in
  // order. What `work` throws is thrown here after its delivery, and no later index is delivered.
  void run(std::size_t count, const Task& work, const Task& deliver);

 private:
  class Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace osmia

#include "support/workers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "support/large_stack.h"

namespace osmia {
namespace {

using Clock = std::chrono::steady_clock;

// Several times what it takes to start a thread and fault in its stack.
constexpr Clock::duration worth_helpers = std::chrono::milliseconds(1);
// Beyond this, the parts of a compilation that one thread does take nearly all of the time.
constexpr unsigned max_threads = 8;

class Batch {
 public:
  Batch(std::size_t count, const Workers::Task& work) : work_(work), results_(count) {}

  // Returns false if no task is left to start.
  bool work_on_next() {
    const std::size_t index = next_++;
    if (index >= results_.size()) return false;
    Result& result = results_[index];
    try {
      work_(index);
    } catch (...) {
      result.exception = std::current_exception();
      cancel();
    }
    result.is_done = true;
    result.is_done.notify_one();
    return true;
  }

  void cancel() { next_ = results_.size(); }
  bool has_work_to_share() const { return next_ + 1 < results_.size(); }
  bool is_done(std::size_t index) const { return results_[index].is_done; }
  const std::exception_ptr& wait_for(std::size_t index) const {
    results_[index].is_done.wait(false);
    return results_[index].exception;
  }

 private:
  struct Result {
    std::atomic<bool> is_done;
    std::exception_ptr exception;
  };

  const Workers::Task& work_;
  std::vector<Result> results_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace

class Workers::Pool {
 public:
  explicit Pool(unsigned threads) : unstarted_(std::clamp(threads, 1U, max_threads) - 1) {}

  ~Pool() {
    change([this] { is_ending_ = true; });
    for (std::thread& helper : helpers_) helper.join();
  }

  void run(std::size_t count, const Task& work, const Task& deliver) {
    Batch batch(count, work);
    try {
      for (std::size_t index = 0; index < count; ++index) {
        while (!batch.is_done(index) && take_part(batch)) {
        }
        const std::exception_ptr exception = batch.wait_for(index);
        deliver(index);
        if (exception) std::rethrow_exception(exception);
      }
    } catch (...) {
      batch.cancel();
      withdraw();
      throw;
    }
    withdraw();
  }

 private:
  template <class Action>
  void change(Action action) {
    const std::lock_guard lock(mutex_);
    action();
    has_changed_.notify_all();
  }

  bool take_part(Batch& batch) {
    if (time_alone_ >= worth_helpers) {
      if (!batch_ && batch.has_work_to_share()) offer(batch);
      return batch.work_on_next();
    }
    const Clock::time_point start = Clock::now();
    const bool has_worked = batch.work_on_next();
    time_alone_ += Clock::now() - start;
    return has_worked;
  }

  void offer(Batch& batch) {
    change([&] {
      batch_ = &batch;
      ++offers_;
    });
    try {
      for (; unstarted_ != 0; --unstarted_) helpers_.emplace_back([this] { help(); });
    } catch (const std::system_error&) {
      unstarted_ = 0;  // the threads that there are do all the work
    }
  }

  void withdraw() {
    if (!batch_) return;
    std::unique_lock lock(mutex_);
    batch_ = nullptr;
    has_changed_.wait(lock, [this] { return busy_ == 0; });
  }

  void help() {
    try {
      run_on_large_stack([this] { serve(); });
    } catch (const std::bad_alloc&) {
      return;  // there is no room for its stack
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    for (std::size_t served = 0;;) {
      has_changed_.wait(lock, [&] { return is_ending_ || (batch_ && offers_ != served); });
      if (is_ending_) return;
      served = offers_;
      Batch& batch = *batch_;
      ++busy_;
      lock.unlock();
      while (batch.work_on_next()) {
      }
      lock.lock();
      if (--busy_ == 0) has_changed_.notify_all();
    }
  }

  unsigned unstarted_;
  Clock::duration time_alone_{};
  std::vector<std::thread> helpers_;

  std::mutex mutex_;
  std::condition_variable has_changed_;
  Batch* batch_ = nullptr;
  std::size_t offers_ = 0;
  unsigned busy_ = 0;
  bool is_ending_ = false;
};

Workers::Workers(unsigned threads) : pool_(std::make_unique<Pool>(threads)) {}

Workers::~Workers() = default;

void Workers::run(std::size_t count, const Task& work, const Task& deliver) {
  pool_->run(count, work, deliver);
}

}  // namespace osmia

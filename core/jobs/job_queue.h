// The one queue of long jobs. A job starts when one of its devices is free and no other job is at work on its
// exponent. If the device declines or fails, the job goes on on the next, the CPU last. It moves to a device
// that is clearly faster as soon as that one has nothing else to do.
#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "core/devices/device_set.h"
#include "core/jobs/long_job.h"

namespace mersenne {

class JobGroup;

// Its threads are made as they are needed. It must outlive its groups.
class JobQueue {
 public:
  JobQueue() = default;
  ~JobQueue();

 private:
  friend class JobGroup;
  using Lock = std::unique_lock<std::mutex>;

  struct Entry {
    std::unique_ptr<LongJob> job;
    JobGroup* group;
    u64 rank;
    std::vector<JobDevice> places;  // those not tried yet, in order
    bool begun = false;
    std::optional<JobDevice> place;  // the one that it holds
  };
  // A job that runs on a device.
  struct Running {
    Running(const Entry& running, const std::stop_token& group_stop) : entry(running), stop(group_stop) {}

    const Entry& entry;
    LinkedStop stop;
    const SquaringDevice* moves_to = nullptr;
  };

  // All but run_on_its_device() are called with the mutex held. run() and serve() let go of it for a while.
  void insert(Entry entry);
  std::optional<size_t> free_place(const std::vector<JobDevice>& places) const;
  void assign_devices();
  void move_to_idle_devices();
  void serve();
  void run(Entry entry, Lock& lock);
  bool run_on_its_device(Entry& entry);
  void release_device(Entry& entry);
  void end(Entry& entry, const std::exception_ptr& failure);

  std::mutex mutex_;
  std::condition_variable job_ready_;
  std::condition_variable job_ended_;
  std::list<Entry> waiting_;  // by rank
  std::list<Entry> ready_;    // these hold a device, and wait for a thread
  std::list<Running> running_;
  std::map<const SquaringDevice*, unsigned> jobs_on_;
  std::set<u64> begun_exponents_;
  std::vector<std::thread> threads_;
  size_t idle_threads_ = 0;
  bool closing_ = false;
};

// Jobs that stand or fall together: the first that fails stops the others. For one thread at a time.
class JobGroup {
 public:
  // `failure` stops the jobs as well as the context's own token does.
  JobGroup(JobQueue& queue, const RunContext& context, const std::stop_token& failure = {});
  // Stops the jobs that are left, and waits until they have saved their work.
  ~JobGroup();

  // Lower ranks start first, and equal ones in the order of their coming. Throws as wait() does.
  void add(std::unique_ptr<LongJob> job, std::vector<JobDevice> places, u64 rank = 0);

  // Whether a job with these places would find one free, and none of its own waits. Any thread may ask.
  bool has_room_on(const std::vector<JobDevice>& places) const;
  // Whether one of its jobs on this exponent has not ended. Any thread may ask.
  bool works_on(u64 exponent) const;

  // Until all have ended. Throws what the first that failed threw, or else Interrupted after a stop.
  void wait();
  // Until one has ended since the last call, but no longer than `patience`. False if there was none to wait
  // for. Throws as wait() does.
  bool wait_for_one(std::chrono::milliseconds patience);

 private:
  friend class JobQueue;

  void wait_for_all(JobQueue::Lock& lock);
  void throw_if_cut_short(JobQueue::Lock& lock);

  JobQueue& queue_;
  LinkedStop stop_;
  const RunContext context_;

  // Guarded by the queue's mutex.
  std::multiset<u64> open_exponents_;
  bool one_has_ended_ = false;
  bool cut_short_ = false;
  std::exception_ptr failure_;
};

}  // namespace mersenne

#include "core/jobs/job_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mersenne {
namespace {

// A waiting job has no thread of its own to see a stop, so whoever waits for it looks this often.
constexpr std::chrono::milliseconds kStopPollPeriod{50};

bool is_sound_gpu(const JobDevice& place) { return !place.is_cpu && place.record->takes(WorkKind::Squaring); }

}  // namespace

JobQueue::~JobQueue() {
  Lock lock(mutex_);
  closing_ = true;
  job_ready_.notify_all();
  lock.unlock();
  for (std::thread& thread : threads_) thread.join();
}

void JobQueue::insert(Entry entry) {
  auto later = waiting_.end();
  // A job that has begun goes ahead of the others of its rank.
  const auto goes_before = [&](const Entry& other) {
    return entry.rank < other.rank || (entry.rank == other.rank && entry.begun);
  };
  while (later != waiting_.begin() && goes_before(*std::prev(later))) --later;
  waiting_.insert(later, std::move(entry));
}

// A job waits for a busy GPU rather than start on the CPU, which is far slower. It shares a GPU only if none
// is idle.
std::optional<size_t> JobQueue::free_place(const std::vector<JobDevice>& places) const {
  const bool has_gpu = std::ranges::any_of(places, is_sound_gpu);
  std::optional<size_t> shared;
  for (size_t index = 0; index < places.size(); ++index) {
    const JobDevice& place = places[index];
    if (place.is_cpu ? has_gpu && (shared || !place.beside_gpus) : !is_sound_gpu(place)) continue;
    const auto jobs = jobs_on_.find(place.device.get());
    if (jobs == jobs_on_.end() || jobs->second == 0) return index;
    if (!shared && jobs->second < place.jobs_at_once) shared = index;
  }
  return shared;
}

void JobQueue::assign_devices() {
  // Looking only so far past the jobs that must wait keeps a long list from costing its square.
  constexpr size_t kLookAhead = 256;
  size_t passed_over = 0;
  for (auto entry = waiting_.begin(); entry != waiting_.end() && passed_over < kLookAhead;) {
    const bool may_start = entry->begun || !begun_exponents_.contains(entry->job->exponent());
    const std::optional<size_t> index = may_start ? free_place(entry->places) : std::nullopt;
    if (!index) {
      ++entry;
      ++passed_over;
      continue;
    }
    if (ready_.size() == idle_threads_) {
      threads_.emplace_back(&JobQueue::serve, this);
      ++idle_threads_;
    }
    entry->place = entry->places[*index];
    entry->places.erase(entry->places.begin() + static_cast<std::ptrdiff_t>(*index));
    ++jobs_on_[entry->place->device.get()];
    begun_exponents_.insert(entry->job->exponent());
    ready_.splice(ready_.end(), waiting_, entry++);
    job_ready_.notify_one();
  }
  move_to_idle_devices();
}

void JobQueue::move_to_idle_devices() {
  constexpr double kClearlyFaster = 1.3;
  for (Running& job : running_) {
    const std::optional<size_t> index = job.moves_to == nullptr ? free_place(job.entry.places) : std::nullopt;
    if (!index) continue;
    const JobDevice& idle = job.entry.places[*index];
    if (idle.is_cpu || idle.seconds * kClearlyFaster >= job.entry.place->seconds) continue;
    if (std::ranges::find(running_, idle.device.get(), &Running::moves_to) != running_.end()) continue;
    job.moves_to = idle.device.get();
    job.stop.request();
  }
}

// False if the job must go on elsewhere.
bool JobQueue::run_on_its_device(Entry& entry) {
  const RunContext& context = entry.group->context_;
  const JobDevice& place = *entry.place;
  Lock lock(mutex_);
  const auto running = running_.emplace(running_.end(), entry, context.stop);
  move_to_idle_devices();
  lock.unlock();
  bool done = false;
  std::exception_ptr failure;
  try {
    done = entry.job->run_on(*place.device, {running->stop.token(), context.log});
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  const bool moves = running->moves_to != nullptr;
  running_.erase(running);
  lock.unlock();

  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const Interrupted&) {
    if (!moves || context.stop.stop_requested()) throw;
    // It may come back, should the faster device fail.
    const auto slower = [&](const JobDevice& other) { return other.is_cpu || other.seconds > place.seconds; };
    entry.places.insert(std::ranges::find_if(entry.places, slower), place);
    return false;
  } catch (const Fault& fault) {
    if (place.is_cpu) throw;
    place.record->count_failure(WorkKind::Squaring, fault);
  }
  if (!done && place.is_cpu) throw Fault(fmt::format("no device can work on M{}", entry.job->exponent()));
  return done;
}

void JobQueue::serve() {
  Lock lock(mutex_);
  while (true) {
    job_ready_.wait(lock, [&] { return closing_ || !ready_.empty(); });
    if (ready_.empty()) return;
    Entry entry = std::move(ready_.front());
    ready_.pop_front();
    --idle_threads_;
    run(std::move(entry), lock);
  }
}

void JobQueue::run(Entry entry, Lock& lock) {
  const RunContext& context = entry.group->context_;
  const JobDevice place = *entry.place;
  std::exception_ptr failure;
  bool done = false;
  lock.unlock();
  try {
    const bool is_new = !std::exchange(entry.begun, true);
    throw_if_stopped(context.stop);
    done = (is_new && !entry.job->begin(context)) || run_on_its_device(entry);
    if (done && !place.is_cpu) {  // the host's part needs a core, but no GPU
      lock.lock();
      release_device(entry);
      assign_devices();
      lock.unlock();
    }
    if (done) entry.job->finish(context);
  } catch (...) {
    failure = std::current_exception();
  }
  if (!lock) lock.lock();
  ++idle_threads_;
  release_device(entry);
  if (done || failure) {
    end(entry, failure);
  } else {
    insert(std::move(entry));
  }
  try {
    assign_devices();
  } catch (const std::system_error&) {
    return;  // no further thread can be made; those that there are will take the jobs in turn
  }
}

void JobQueue::release_device(Entry& entry) {
  if (entry.place) --jobs_on_[entry.place->device.get()];
  entry.place.reset();
}

void JobQueue::end(Entry& entry, const std::exception_ptr& failure) {
  JobGroup& group = *entry.group;
  const u64 exponent = entry.job->exponent();
  entry.job.reset();
  if (entry.begun) begun_exponents_.erase(exponent);
  group.open_exponents_.erase(group.open_exponents_.find(exponent));
  group.one_has_ended_ = true;
  if (failure) {
    try {
      std::rethrow_exception(failure);
    } catch (const Interrupted&) {
      group.cut_short_ = true;
    } catch (...) {
      if (!group.failure_) group.failure_ = failure;
    }
    group.stop_.request();
  }
  job_ended_.notify_all();
}

JobGroup::JobGroup(JobQueue& queue, const RunContext& context, const std::stop_token& failure)
    : queue_(queue), stop_(context.stop, failure), context_{stop_.token(), context.log} {}

JobGroup::~JobGroup() {
  stop_.request();
  JobQueue::Lock lock(queue_.mutex_);
  wait_for_all(lock);
}

void JobGroup::add(std::unique_ptr<LongJob> job, std::vector<JobDevice> places, u64 rank) {
  JobQueue::Lock lock(queue_.mutex_);
  cut_short_ |= stop_.requested();
  throw_if_cut_short(lock);
  open_exponents_.insert(job->exponent());
  queue_.insert({std::move(job), this, rank, std::move(places)});
  queue_.assign_devices();
}

bool JobGroup::has_room_on(const std::vector<JobDevice>& places) const {
  const JobQueue::Lock lock(queue_.mutex_);
  const auto is_ours = [&](const JobQueue::Entry& entry) { return entry.group == this; };
  return std::ranges::none_of(queue_.waiting_, is_ours) && queue_.free_place(places);
}

bool JobGroup::works_on(u64 exponent) const {
  const JobQueue::Lock lock(queue_.mutex_);
  return open_exponents_.contains(exponent);
}

void JobGroup::wait() {
  JobQueue::Lock lock(queue_.mutex_);
  wait_for_all(lock);
  throw_if_cut_short(lock);
}

bool JobGroup::wait_for_one(std::chrono::milliseconds patience) {
  JobQueue::Lock lock(queue_.mutex_);
  if (open_exponents_.empty() && !one_has_ended_) return false;
  queue_.job_ended_.wait_for(lock, patience, [&] { return one_has_ended_; });
  one_has_ended_ = false;
  cut_short_ |= stop_.requested();
  throw_if_cut_short(lock);
  return true;
}

void JobGroup::wait_for_all(JobQueue::Lock& lock) {
  while (!open_exponents_.empty()) {
    if (stop_.requested()) {
      queue_.waiting_.remove_if([&](JobQueue::Entry& entry) {
        if (entry.group == this) queue_.end(entry, std::make_exception_ptr(Interrupted()));
        return entry.group == this;
      });
    }
    queue_.job_ended_.wait_for(lock, kStopPollPeriod, [&] { return open_exponents_.empty(); });
  }
}

void JobGroup::throw_if_cut_short(JobQueue::Lock& lock) {
  if (!failure_ && !cut_short_) return;
  wait_for_all(lock);
  if (failure_) std::rethrow_exception(failure_);
  throw Interrupted();
}

}  // namespace mersenne

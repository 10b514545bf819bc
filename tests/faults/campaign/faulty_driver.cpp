#include "tests/faults/campaign/faulty_driver.h"

#include <fmt/format.h>

#include <cstring>
#include <random>
#include <vector>

namespace mersenne::gpu {
namespace {

struct NamedFunction final : driver::Function {
  u32 largest_group() const override { return real->largest_group(); }
  u32 static_local_bytes() const override { return real->static_local_bytes(); }

  std::string name;
  std::unique_ptr<driver::Function> real;
};

// The real device keeps its programs, so that they are built once for the whole campaign.
class SharedModule final : public driver::Module {
 public:
  explicit SharedModule(driver::Module& real) : real_(real) {}

  std::unique_ptr<driver::Function> find_function(const std::string& name) override {
    auto function = std::make_unique<NamedFunction>();
    function->name = name;
    function->real = real_.find_function(name);
    return function;
  }

 private:
  driver::Module& real_;
};

class FaultyQueue final : public driver::Queue {
 public:
  FaultyQueue(std::unique_ptr<driver::Queue> real, std::shared_ptr<FaultPlan> plan, LaunchHook hook)
      : real_(std::move(real)), plan_(std::move(plan)), hook_(std::move(hook)), random_(plan_->seed()) {}

  void upload(const driver::Region& to, const void* from) override {
    if (is_lost(FaultKind::SkippedCopy, "upload", to.bytes)) return;
    if (!plan_->strikes(FaultKind::FlippedUpload)) return real_->upload(to, from);
    std::vector<u8> bytes(static_cast<const u8*>(from), static_cast<const u8*>(from) + to.bytes);
    flip_a_bit(bytes.data(), bytes.size(), "upload");
    real_->upload(to, bytes.data());
    real_->wait();
  }

  void download(void* to, const driver::Region& from) override {
    if (is_lost(FaultKind::SkippedCopy, "download", from.bytes)) return;
    real_->download(to, from);
    if (!plan_->strikes(FaultKind::FlippedReadback)) return;
    real_->wait();
    flip_a_bit(to, from.bytes, "download");
  }

  void copy(const driver::Region& to, const driver::Region& from) override {
    if (!is_lost(FaultKind::SkippedCopy, "copy", to.bytes)) real_->copy(to, from);
  }

  void fill(const driver::Region& to, const void* pattern, size_t pattern_bytes) override {
    if (!is_lost(FaultKind::SkippedCopy, "fill", to.bytes)) real_->fill(to, pattern, pattern_bytes);
  }

  void launch(driver::Function& any_function, const LaunchShape& given_shape,
              std::span<const driver::Argument> given) override {
    const auto& function = static_cast<NamedFunction&>(any_function);
    if (is_lost(FaultKind::SkippedLaunch, function.name, 0)) return;
    LaunchShape shape = given_shape;
    std::vector<driver::Argument> arguments(given.begin(), given.end());
    std::vector<u8> value;
    if (plan_->strikes(FaultKind::FlippedArgument)) {
      if (random_() % 8 == 0) {
        shape.groups = std::max(1U, shape.groups ^ 1U << random_() % std::bit_width(shape.groups));
        plan_->describe(
            fmt::format("{} with {} groups for {}", function.name, shape.groups, given_shape.groups));
      } else {
        driver::Argument& argument =
            draw(arguments, [](const driver::Argument& any) { return any.value != nullptr; });
        value.assign(static_cast<const u8*>(argument.value),
                     static_cast<const u8*>(argument.value) + argument.value_bytes);
        flip_a_bit(value.data(), value.size(),
                   fmt::format("{}, argument {}", function.name, &argument - arguments.data()));
        argument.value = value.data();
      }
    }
    if (plan_->strikes(FaultKind::Rot)) {
      const driver::Argument& argument =
          draw(arguments, [](const driver::Argument& any) { return any.region.bytes != 0; });
      rot(argument.region, fmt::format("{}, buffer {}", function.name, &argument - arguments.data()));
    }
    HookedLaunch hooked{function.name, arguments, *real_};
    if (hook_) hook_(hooked);
    real_->launch(*function.real, shape, arguments);
    if (hooked.afterwards) hooked.afterwards();
  }

  void wait() override {
    real_->wait();  // first, so that nothing is left to run on memory that is then freed
    fail_if_due("wait");
  }

 private:
  void fail_if_due(const std::string& call) {
    if (plan_->strikes(FaultKind::Hang)) {
      plan_->describe(call);
      plan_->hang();
    }
    if (!plan_->strikes(FaultKind::ErrorCode)) return;
    plan_->describe(call);
    real_->wait();
    throw driver::DriverError("an injected error", static_cast<driver::DriverError::Kind>(random_() % 3));
  }

  bool is_lost(FaultKind kind, const std::string& call, size_t bytes) {
    fail_if_due(call);
    if (!plan_->strikes(kind)) return false;
    plan_->describe(fmt::format("{} of {} bytes", call, bytes));
    return true;
  }

  template <class Fits>
  driver::Argument& draw(std::vector<driver::Argument>& arguments, const Fits& fits) {
    while (true) {
      driver::Argument& argument = arguments[random_() % arguments.size()];
      if (fits(argument)) return argument;
    }
  }

  void flip_a_bit(void* bytes, size_t count, const std::string& where) {
    const size_t bit = random_() % (8 * count);
    static_cast<u8*>(bytes)[bit / 8] ^= 1 << bit % 8;
    plan_->describe(fmt::format("{}: bit {} of {} bytes", where, bit, count));
  }

  // Large buffers are used from their start, and most of them seldom. So each order of magnitude is as
  // likely.
  void rot(const driver::Region& region, const std::string& where) {
    const size_t reach =
        std::min(region.bytes, size_t{64} << random_() % std::bit_width(region.bytes / 64 + 1));
    std::vector<u8> bytes(reach);
    const driver::Region part{region.memory, region.offset, reach};
    real_->download(bytes.data(), part);
    real_->wait();
    flip_a_bit(bytes.data(), reach, where);
    real_->upload(part, bytes.data());
    real_->wait();
  }

  std::unique_ptr<driver::Queue> real_;
  std::shared_ptr<FaultPlan> plan_;
  LaunchHook hook_;
  std::mt19937_64 random_;
};

class FaultyContext final : public driver::Context {
 public:
  FaultyContext(std::shared_ptr<Device> real, std::shared_ptr<FaultPlan> plan, LaunchHook hook)
      : real_(std::move(real)), plan_(std::move(plan)), hook_(std::move(hook)) {}

  std::unique_ptr<driver::Memory> allocate(size_t bytes) override { return real_->context().allocate(bytes); }
  std::unique_ptr<driver::PinnedMemory> allocate_pinned(size_t bytes) override {
    return real_->context().allocate_pinned(bytes);
  }
  std::unique_ptr<driver::Queue> make_queue() override {
    return std::make_unique<FaultyQueue>(real_->context().make_queue(), plan_, hook_);
  }
  std::unique_ptr<driver::Module> load(const Program& program) override {
    return std::make_unique<SharedModule>(real_->module(program));
  }

 private:
  std::shared_ptr<Device> real_;
  std::shared_ptr<FaultPlan> plan_;
  LaunchHook hook_;
};

}  // namespace

std::vector<u8> HookedLaunch::read(size_t argument) const {
  std::vector<u8> bytes(arguments.at(argument).region.bytes);
  queue.download(bytes.data(), arguments[argument].region);
  queue.wait();
  return bytes;
}

void HookedLaunch::write(size_t argument, const std::vector<u8>& bytes) const {
  queue.upload(arguments.at(argument).region, bytes.data());
  queue.wait();
}

void FaultPlan::describe(std::string where) {
  const std::lock_guard lock(mutex_);
  description_ = std::move(where);
}

std::string FaultPlan::description() const {
  const std::lock_guard lock(mutex_);
  return fmt::format("call {}, {}", at_, description_);
}

void FaultPlan::release() {
  released_ = true;
  released_.notify_all();
}

std::shared_ptr<Device> with_fault(const std::shared_ptr<Device>& real,
                                   const std::shared_ptr<FaultPlan>& plan, const LaunchHook& hook) {
  DeviceInfo info = real->info();
  info.compiles_at_launch = false;  // a run with no fault has gone before
  return std::make_shared<Device>(info, [=] { return std::make_unique<FaultyContext>(real, plan, hook); });
}

std::shared_ptr<Device> with_hook(const std::shared_ptr<Device>& real, const LaunchHook& hook) {
  return with_fault(real, std::make_shared<FaultPlan>(FaultKind::Rot, ~u64{0}, 0), hook);
}

}  // namespace mersenne::gpu

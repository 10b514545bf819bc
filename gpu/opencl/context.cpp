// The OpenCL adapter: memory, kernels and queues.
#include "gpu/opencl/context.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/system/short_sleep.h"
#include "gpu/opencl/build.h"

namespace mersenne::gpu::opencl {
namespace {

using SharedBuffer = std::shared_ptr<std::remove_pointer_t<cl_mem>>;
using SharedQueue = std::shared_ptr<std::remove_pointer_t<cl_command_queue>>;

class Memory final : public driver::Memory {
 public:
  Memory(Owned<cl_mem> buffer, size_t bytes) : buffer_(std::move(buffer)), bytes_(bytes) {}

  cl_mem handle() const { return buffer_.get(); }

  // OpenCL has no pointers into a buffer. Sub-buffers are kept, so that the steady state makes none.
  SharedBuffer tail_from(size_t offset) {
    constexpr size_t kMostKept = 256;
    const std::lock_guard lock(mutex_);
    if (tails_.size() >= kMostKept && !tails_.contains(offset)) tails_.clear();
    SharedBuffer& tail = tails_[offset];
    if (!tail) {
      const cl_buffer_region region{offset, bytes_ - offset};
      tail =
          create(api().create_sub_buffer, handle(), cl_mem_flags{0}, CL_BUFFER_CREATE_TYPE_REGION, &region);
    }
    return tail;
  }

 private:
  Owned<cl_mem> buffer_;
  size_t bytes_;
  std::mutex mutex_;
  std::map<size_t, SharedBuffer> tails_;
};

cl_mem handle_of(const driver::Region& region) {
  return region.memory ? static_cast<const Memory*>(region.memory)->handle() : nullptr;
}

// A buffer that stays mapped: the portable way to pinned memory.
class PinnedMemory final : public driver::PinnedMemory {
 public:
  PinnedMemory(cl_context context, cl_command_queue queue, size_t bytes)
      : queue_(queue),
        buffer_(
            create(api().create_buffer, context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr)) {
    cl_int status = CL_SUCCESS;
    data_ = api().map(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr,
                      nullptr, &status);
    check(status);
  }
  ~PinnedMemory() override {
    api().unmap(queue_, buffer_.get(), data_, 0, nullptr, nullptr);
    api().finish(queue_);
  }

  void* data() const override { return data_; }

 private:
  cl_command_queue queue_;
  Owned<cl_mem> buffer_;
  void* data_ = nullptr;
};

class Function final : public driver::Function {
 public:
  Function(cl_program program, cl_device_id device, const std::string& name)
      : kernel_(create(api().create_kernel, program, name.c_str())),
        parameters_(query<cl_uint>(api().kernel_info, handle(), CL_KERNEL_NUM_ARGS)),
        largest_group_(query<size_t>(api().kernel_group_info, handle(), device, CL_KERNEL_WORK_GROUP_SIZE)),
        static_local_bytes_(
            query<cl_ulong>(api().kernel_group_info, handle(), device, CL_KERNEL_LOCAL_MEM_SIZE)) {
    // Drivers need not tell. Those that do not, check the arguments themselves.
    if (parameters_ == 0) return;
    api().parameter_info(handle(), parameters_ - 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof(last_space_),
                         &last_space_, nullptr);
  }

  cl_kernel handle() const { return kernel_.get(); }
  u32 largest_group() const override { return largest_group_; }
  // Drivers align the dynamic part, which follows the static one.
  u32 static_local_bytes() const override { return (static_local_bytes_ + 15) / 16 * 16; }

  // Call release_arguments() once the launch is queued.
  void set_arguments(std::span<const driver::Argument> arguments, u32 local_bytes) {
    // A DYNAMIC_LOCAL_PARAMETER comes last, and must have a size.
    const bool takes_local =
        parameters_ == arguments.size() + 1 && last_space_ == CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (!takes_local && (parameters_ != arguments.size() || local_bytes != 0)) check(CL_INVALID_KERNEL_ARGS);
    if (takes_local) check(api().set_argument(handle(), parameters_ - 1, std::max(local_bytes, 1U), nullptr));
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      const auto& [value, value_bytes, region] = arguments[i];
      if (value != nullptr) {
        check(api().set_argument(handle(), i, value_bytes, value));
        continue;
      }
      cl_mem buffer = handle_of(region);
      if (region.offset != 0)
        buffer = held_.emplace_back(static_cast<Memory*>(region.memory)->tail_from(region.offset)).get();
      check(api().set_argument(handle(), i, sizeof(cl_mem), &buffer));
    }
  }
  void release_arguments() { held_.clear(); }

 private:
  Owned<cl_kernel> kernel_;
  cl_uint parameters_;
  cl_kernel_arg_address_qualifier last_space_ = CL_KERNEL_ARG_ADDRESS_LOCAL;
  size_t largest_group_;
  cl_ulong static_local_bytes_;
  std::vector<SharedBuffer> held_;  // a kernel does not retain its arguments; a launch does
};

class Module final : public driver::Module {
 public:
  Module(Owned<cl_program> program, cl_device_id device) : program_(std::move(program)), device_(device) {}

  std::unique_ptr<driver::Function> find_function(const std::string& name) override {
    return std::make_unique<Function>(program_.get(), device_, name);
  }

 private:
  Owned<cl_program> program_;
  cl_device_id device_;
};

class Queue final : public driver::Queue {
 public:
  explicit Queue(SharedQueue queue) : queue_(std::move(queue)) {}

  void upload(const driver::Region& to, const void* from) override {
    enqueue(api().upload, handle_of(to), CL_FALSE, to.offset, to.bytes, from);
  }
  void download(void* to, const driver::Region& from) override {
    enqueue(api().download, handle_of(from), CL_FALSE, from.offset, from.bytes, to);
  }
  void copy(const driver::Region& to, const driver::Region& from) override {
    enqueue(api().copy, handle_of(from), handle_of(to), from.offset, to.offset, to.bytes);
  }
  void fill(const driver::Region& to, const void* pattern, size_t pattern_bytes) override {
    enqueue(api().fill, handle_of(to), pattern, pattern_bytes, to.offset, to.bytes);
  }

  void launch(driver::Function& any_function, const LaunchShape& shape,
              std::span<const driver::Argument> arguments) override {
    auto& function = static_cast<Function&>(any_function);
    const size_t group_size = shape.group_size;
    const size_t threads = group_size * shape.groups;
    function.set_arguments(arguments, shape.local_bytes);
    enqueue(api().launch, function.handle(), 1U, nullptr, &threads, &group_size);
    function.release_arguments();
    // A driver may sit on commands until a flush: start an idle device at once, and then keep it fed.
    constexpr u64 kLaunchesPerFlush = 16;
    if (launches_since_wait_++ % kLaunchesPerFlush == 0) check(api().flush(queue_.get()));
  }

  void wait() override {
    launches_since_wait_ = 0;
    try {
      sleep_until_done();
    } catch (driver::DriverError& error) {
      if (error.kind == driver::DriverError::Kind::Passing) error.kind = driver::DriverError::Kind::Sticky;
      throw;
    }
  }

 private:
  template <class Entry, class... Arguments>
  void enqueue(Entry* entry, Arguments... arguments) {
    check(entry(queue_.get(), arguments..., 0, nullptr, nullptr));
  }

  // clFinish spins a core on some drivers, NVIDIA's among them. So poll, with naps of a small share of the
  // time waited so far. clFinish then returns at once, and reports the errors that a marker does not.
  void sleep_until_done() {
    using namespace std::chrono;
    cl_event event = nullptr;
    check(api().mark(queue_.get(), 0, nullptr, &event));
    const Owned<cl_event> marker(event);
    const auto began = steady_clock::now();
    while (true) {
      check(api().flush(queue_.get()));
      const auto status = query<cl_int>(api().event_info, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
      if (status < 0) check(status);
      if (status == CL_COMPLETE) return check(api().finish(queue_.get()));
      std::this_thread::sleep_for(
          std::clamp<nanoseconds>((steady_clock::now() - began) / 32, shortest_sleep(), 1ms));
    }
  }

  SharedQueue queue_;
  u64 launches_since_wait_ = 0;
};

class Context final : public driver::Context {
 public:
  Context(cl_platform_id platform, cl_device_id device, std::optional<ProgramCache> cache)
      : device_(device), cache_(std::move(cache)) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    context_ = create(api().create_context, properties.data(), 1U, &device_, nullptr, nullptr);
    service_queue_ = new_queue();
    // PoCL 3.1 can abort when two queues run one kernel at once. There all streams share a queue, which
    // costs little: a launch takes every core anyway.
    if (query<std::string>(api().platform_info, platform, CL_PLATFORM_NAME) ==
        "Portable Computing Language") {
      only_queue_ = new_queue();
    }
  }

  // Drivers put off an allocation until its first use. Force it, so that a lack of memory shows here.
  std::unique_ptr<driver::Memory> allocate(size_t bytes) override {
    Owned<cl_mem> buffer = create(api().create_buffer, context_.get(), CL_MEM_READ_WRITE, bytes, nullptr);
    cl_mem handle = buffer.get();
    check(api().migrate(service_queue_.get(), 1, &handle, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr,
                        nullptr));
    check(api().finish(service_queue_.get()));
    return std::make_unique<Memory>(std::move(buffer), bytes);
  }
  std::unique_ptr<driver::PinnedMemory> allocate_pinned(size_t bytes) override {
    return std::make_unique<PinnedMemory>(context_.get(), service_queue_.get(), bytes);
  }
  std::unique_ptr<driver::Queue> make_queue() override {
    return std::make_unique<Queue>(only_queue_ ? only_queue_ : SharedQueue(new_queue()));
  }
  std::unique_ptr<driver::Module> load(const Program& program) override {
    return std::make_unique<Module>(build(context_.get(), device_, program, cache_), device_);
  }

 private:
  Owned<cl_command_queue> new_queue() {
    return create(api().create_queue, context_.get(), device_, cl_command_queue_properties{0});
  }

  cl_device_id device_;
  std::optional<ProgramCache> cache_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> service_queue_;
  SharedQueue only_queue_;
};

}  // namespace

std::unique_ptr<driver::Context> make_context(cl_platform_id platform, cl_device_id device,
                                              std::optional<ProgramCache> cache) {
  return std::make_unique<Context>(platform, device, std::move(cache));
}

}  // namespace mersenne::gpu::opencl

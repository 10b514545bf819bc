// HIP's module API mirrors CUDA's driver API call for call, so one adapter serves both. `Api` is the table of
// calls (gpu/cuda/api.h, gpu/hip/api.h), and `Binding` holds what differs:
//
//   const Api& api() const;
//   void make_current() const;                       // on the calling thread; reports no error
//   std::string_view image_of(const Program&) const;
//   void allow_large_local_memory(Api::Function, int static_local_bytes) const;
//   std::optional<size_t> parameter_size(Api::Function, size_t index) const;  // 0 past the last
//   // False, having done nothing, if this function cannot overlap the launch before it.
//   bool launch_overlapping(Api::Function, const LaunchShape&, Api::Stream, void** arguments) const;
//
// The current device is per thread and work moves between threads, so every call makes its device current.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "gpu/runtime/driver.h"

namespace mersenne::gpu {

// What both APIs align an allocation to.
inline constexpr u32 kModuleApiAlignment = 256;

template <class Binding>
class ModuleApiContext final : public driver::Context {
  using Api = typename Binding::Api;
  using Address = typename Api::Address;

 public:
  template <class... Arguments>
  explicit ModuleApiContext(const Arguments&... arguments) : binding_(arguments...) {}

  std::unique_ptr<driver::Memory> allocate(size_t bytes) override {
    return std::make_unique<Memory>(*this, bytes);
  }
  std::unique_ptr<driver::PinnedMemory> allocate_pinned(size_t bytes) override {
    return std::make_unique<PinnedMemory>(*this, bytes);
  }
  std::unique_ptr<driver::Queue> make_queue() override { return std::make_unique<Queue>(*this); }
  std::unique_ptr<driver::Module> load(const Program& program) override {
    return std::make_unique<Module>(*this, program);
  }

 private:
  template <class Entry, class... Arguments>
  auto call_unchecked(Entry Api::*entry, Arguments... arguments) const {
    binding_.make_current();
    return (binding_.api().*entry)(arguments...);
  }
  template <class Entry, class... Arguments>
  void call(Entry Api::*entry, Arguments... arguments) const {
    binding_.api().check(call_unchecked(entry, arguments...));
  }

  // Owns a handle. A failure to release it means a dead context, which other calls report.
  template <class Handle, auto Release>
  struct Owner {
    explicit Owner(const ModuleApiContext& owner) : context(owner) {}
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() {
      if (handle) static_cast<void>(context.call_unchecked(Release, handle));
    }

    const ModuleApiContext& context;
    Handle handle{};
  };

  struct Memory final : driver::Memory, Owner<Address, &Api::free> {
    Memory(const ModuleApiContext& owner, size_t bytes) : Memory::Owner(owner) {
      owner.call(&Api::allocate, &this->handle, bytes);
    }
  };

  static Address address_of(const driver::Region& region) {
    if (region.memory == nullptr) return Address{};
    return Api::advance(static_cast<const Memory*>(region.memory)->handle, region.offset);
  }

  struct PinnedMemory final : driver::PinnedMemory, Owner<void*, &Api::free_pinned> {
    PinnedMemory(const ModuleApiContext& owner, size_t bytes) : PinnedMemory::Owner(owner) {
      owner.call(&Api::allocate_pinned, &this->handle, bytes, 0U);
    }
    void* data() const override { return this->handle; }
  };

  struct Function final : driver::Function {
    u32 largest_group() const override { return most_threads; }
    u32 static_local_bytes() const override { return static_bytes; }

    // The driver reads as many bytes as the kernel declares, whatever it was given.
    void check(const Binding& binding, std::span<const driver::Argument> arguments) {
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (i == parameter_sizes.size()) parameter_sizes.push_back(binding.parameter_size(handle, i));
        const size_t size = arguments[i].value ? arguments[i].value_bytes : sizeof(Address);
        if (parameter_sizes[i].value_or(size) != size) {
          throw driver::DriverError("the arguments do not match its parameters",
                                    driver::DriverError::Kind::Passing);
        }
      }
    }

    void** pack(std::span<const driver::Argument> arguments) {
      addresses.resize(arguments.size());
      pointers.assign(arguments.size() + 1, nullptr);  // the driver refuses a null, should it want one more
      for (size_t i = 0; i < arguments.size(); ++i) {
        addresses[i] = address_of(arguments[i].region);
        pointers[i] = arguments[i].value ? const_cast<void*>(arguments[i].value) : &addresses[i];
      }
      return pointers.data();
    }

    typename Api::Function handle{};  // owned by its module
    int most_threads = 0;
    int static_bytes = 0;
    bool large_local_memory = false;
    std::vector<std::optional<size_t>> parameter_sizes;  // where the driver tells
    std::vector<Address> addresses;
    std::vector<void*> pointers;
  };

  struct Module final : driver::Module, Owner<typename Api::Module, &Api::unload_module> {
    Module(const ModuleApiContext& owner, const Program& program) : Module::Owner(owner) {
      const std::string_view image = owner.binding_.image_of(program);
      if (image.empty())
        throw driver::DriverError("it was not compiled for this API", driver::DriverError::Kind::Passing);
      owner.call(&Api::load_module, &this->handle, image.data());
    }

    std::unique_ptr<driver::Function> find_function(const std::string& name) override {
      const ModuleApiContext& owner = this->context;
      auto function = std::make_unique<Function>();
      owner.call(&Api::find_function, &function->handle, this->handle, name.c_str());
      owner.call(&Api::function_attribute, &function->most_threads, Api::kLargestGroup, function->handle);
      owner.call(&Api::function_attribute, &function->static_bytes, Api::kStaticLocalBytes, function->handle);
      return function;
    }
  };

  struct Queue final : driver::Queue, Owner<typename Api::Stream, &Api::destroy_stream> {
    explicit Queue(const ModuleApiContext& owner) : Queue::Owner(owner) {
      owner.call(&Api::create_stream, &this->handle, Api::kNonBlockingStream);
    }

    void upload(const driver::Region& to, const void* from) override {
      enqueue(&Api::upload, address_of(to), const_cast<void*>(from), to.bytes);
    }
    void download(void* to, const driver::Region& from) override {
      enqueue(&Api::download, to, address_of(from), from.bytes);
    }
    void copy(const driver::Region& to, const driver::Region& from) override {
      enqueue(&Api::copy, address_of(to), address_of(from), to.bytes);
    }
    void fill(const driver::Region& to, const void* pattern, size_t pattern_bytes) override {
      const auto fill_with = [&](auto entry, auto value) {
        std::memcpy(&value, pattern, sizeof(value));
        enqueue(entry, address_of(to), value, to.bytes / sizeof(value));
      };
      if (pattern_bytes == 1) return fill_with(&Api::fill_8, u8{});
      if (pattern_bytes == 2) return fill_with(&Api::fill_16, u16{});
      fill_with(&Api::fill_32, u32{});
    }
    void launch(driver::Function& any_function, const LaunchShape& shape,
                std::span<const driver::Argument> arguments) override {
      auto& function = static_cast<Function&>(any_function);
      function.check(this->context.binding_, arguments);
      constexpr u32 kOrdinaryLocalBytes = 48 * 1024;
      if (function.static_bytes + shape.local_bytes > kOrdinaryLocalBytes && !function.large_local_memory) {
        this->context.binding_.allow_large_local_memory(function.handle, function.static_bytes);
        function.large_local_memory = true;
      }
      void** const packed = function.pack(arguments);
      if (shape.overlaps &&
          this->context.binding_.launch_overlapping(function.handle, shape, this->handle, packed))
        return;
      this->context.call(&Api::launch, function.handle, shape.groups, 1U, 1U, shape.group_size, 1U, 1U,
                         shape.local_bytes, this->handle, packed, nullptr);
    }
    // The binding has set the device to sleep here. Queued work that fails always takes the context with it.
    void wait() override {
      try {
        enqueue(&Api::wait_for_stream);
      } catch (driver::DriverError& error) {
        error.kind = driver::DriverError::Kind::Sticky;
        throw;
      }
    }

    template <class Entry, class... Arguments>
    void enqueue(Entry entry, Arguments... arguments) {
      this->context.call(entry, arguments..., this->handle);
    }
  };

  Binding binding_;
};

}  // namespace mersenne::gpu

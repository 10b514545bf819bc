// One value for each thread, made on first use and destroyed when the thread ends. It stands in for a
// thread_local with a destructor, which MinGW runs after it has freed the value's memory.
#pragma once

#include <pthread.h>

#include <memory>
#include <new>

namespace mersenne {

// Make it static: its key is never given back.
template <class Value>
class PerThread {
 public:
  PerThread() {
    const auto destroy = [](void* value) { delete static_cast<Value*>(value); };
    if (pthread_key_create(&key_, destroy) != 0) throw std::bad_alloc();
  }

  Value& get() const {
    if (void* value = pthread_getspecific(key_)) return *static_cast<Value*>(value);
    auto value = std::make_unique<Value>();
    if (pthread_setspecific(key_, value.get()) != 0) throw std::bad_alloc();
    return *value.release();
  }

 private:
  pthread_key_t key_{};
};

}  // namespace mersenne

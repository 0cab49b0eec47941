#pragma once

#include <atomic>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>
#include <memory>

// The two ways in which snapshots share what a write did not touch.
namespace cerca::index {

// A reference count inside the object: there are millions of these, and shared_ptr would add 24 bytes to
// each. `Self::destroy` frees the object.
template <class Self>
class Counted {
 public:
  bool is_shared() const { return references_.load(std::memory_order_acquire) > 1; }

  friend void intrusive_ptr_add_ref(const Self* self) {
    self->references_.fetch_add(1, std::memory_order_relaxed);
  }
  friend void intrusive_ptr_release(const Self* self) {
    if (self->references_.fetch_sub(1, std::memory_order_acq_rel) == 1) Self::destroy(self);
  }

  Counted& operator=(const Counted&) = delete;

 private:
  friend Self;
  Counted() = default;
  Counted(const Counted& /*original*/) {}

  mutable std::atomic<std::uint32_t> references_ = 0;
};

template <class T>
using Ref = boost::intrusive_ptr<T>;

// A value that is copied when it is edited while a snapshot still holds it.
template <class T>
class CopyOnWrite {
 public:
  const T& operator*() const { return box_->value; }
  const T* operator->() const { return &box_->value; }

  T& edit() {
    if (box_->is_shared()) box_ = new Box(*box_);
    return box_->value;
  }

 private:
  struct Box : Counted<Box> {
    Box() = default;
    static void destroy(const Box* box) { delete box; }
    T value{};
  };
  Ref<Box> box_ = new Box;
};

}  // namespace cerca::index

#pragma once

#include "core/base/errors.h"

namespace mersenne {

// One row cannot be read, though the file around it can. The message names the file, line and cause.
class MalformedRow : public UsageError {
 public:
  using UsageError::UsageError;
};

}  // namespace mersenne

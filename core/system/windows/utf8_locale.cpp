// The C runtime that MinGW links has no UTF-8 locale.
#include "core/system/utf8_locale.h"

namespace mersenne {

Utf8Locale::Utf8Locale() = default;
Utf8Locale::~Utf8Locale() = default;

}  // namespace mersenne

#include "core/system/utf8_locale.h"

#include <clocale>

namespace mersenne {

Utf8Locale::Utf8Locale() {
  static locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  previous_ = uselocale(utf8);
}

Utf8Locale::~Utf8Locale() { uselocale(static_cast<locale_t>(previous_)); }

}  // namespace mersenne

// All our text is UTF-8. GCC 12.2 gives a path's text in UTF-8, but reads it through the C locale, as Latin-1
// (its bug 95048). So the linker sends that one conversion here: see ../CMakeLists.txt.
#include <codecvt>
#include <cwchar>

// std::codecvt<wchar_t, char, std::mbstate_t>::do_in
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& state, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end, to_next);
}

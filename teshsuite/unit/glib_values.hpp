/* Turns what GLib allocated into C++ values. */
#ifndef SMPI_LEAKS_GLIB_VALUES_HPP
#define SMPI_LEAKS_GLIB_VALUES_HPP

#include <glib.h>
#include <string>
#include <vector>

using Texts = std::vector<std::string>;

inline std::string take_text(char* text)
{
  g_autofree char* owned = text;
  return owned;
}

/* Empty without an error. */
inline std::string take_message(GError* error)
{
  g_autoptr(GError) owned = error;
  return owned == nullptr ? "" : owned->message;
}

#endif

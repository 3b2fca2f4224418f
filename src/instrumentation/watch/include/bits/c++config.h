/* Precedes the header of this name, which every header of GCC's C++ library includes first. It makes the copies that
 * the library performs visible to the watch. A forced include cannot do that: `module;` must precede every declaration.
 */
#ifndef SMPI_LEAKS_WATCH_CXX_CONFIG_H
#define SMPI_LEAKS_WATCH_CXX_CONFIG_H

#include_next <bits/c++config.h>

/* Instantiates std::string in the program, instead of importing it from the C++ library. */
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE -1

/* std::copy and similar algorithms use these built-ins, which GCC expands inline even under -fno-builtin. */
#ifdef __cplusplus
extern "C" {
void* smpi_leaks_memcpy(void*, const void*, __SIZE_TYPE__) throw() __asm__("memcpy");
void* smpi_leaks_memmove(void*, const void*, __SIZE_TYPE__) throw() __asm__("memmove");
void* smpi_leaks_memset(void*, int, __SIZE_TYPE__) throw() __asm__("memset");
}
#define __builtin_memcpy(...) smpi_leaks_memcpy(__VA_ARGS__)
#define __builtin_memmove(...) smpi_leaks_memmove(__VA_ARGS__)
#define __builtin_memset(...) smpi_leaks_memset(__VA_ARGS__)
#endif

#endif

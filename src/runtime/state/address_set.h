/* An ordered set of addresses that are multiples of 8, each with a 16-bit tag.
 *
 * The address space is divided into regions of 2 MiB, and a balanced tree contains those in use. A region is a bitmap
 * of three levels, in which a bit of an upper level is set if the corresponding word below it is nonzero. */
#ifndef SMPI_LEAKS_STATE_ADDRESS_SET_H
#define SMPI_LEAKS_STATE_ADDRESS_SET_H

#include <glib.h>
#include <stdint.h>

/* Only a multiple of this value can have a nonzero tag. */
static constexpr uintptr_t ADDRESS_TAG_ALIGNMENT = 16;

/* A zeroed struct is an empty set. */
struct address_set {
  GTree* regions;                     /* struct address_region, by region number */
  struct address_region* last_region; /* of the last lookup, or nullptr; consecutive allocations are usually close */
};

/* Frees all memory, and leaves `set` empty. */
void address_set_destroy(struct address_set* set);

/* Inserts `address` with `tag`, or replaces the tag if `address` is a member. */
void address_set_insert_address(struct address_set* set, uintptr_t address, uint16_t tag);

/* Removes `address`, and stores its tag in `*tag`. Returns false if it is not a member. */
bool address_set_remove_address(struct address_set* set, uintptr_t address, uint16_t* tag);

/* `address` must be a member. */
uint16_t address_set_get_tag(struct address_set* set, uintptr_t address);

/* Returns the greatest member that is at most `address`, or 0. */
uintptr_t address_set_find_floor(struct address_set* set, uintptr_t address);

#endif

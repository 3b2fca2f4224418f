/* Access to another rank's static variables under mmap privatization. All ranks' variables then have the same address,
 * at which only those of the running rank are mapped. SMPI keeps a second, permanent mapping for each rank: its alias.
 */
#ifndef SMPI_LEAKS_SIMGRID_STATIC_ALIASES_H
#define SMPI_LEAKS_SIMGRID_STATIC_ALIASES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Returns the calling rank's alias, or nullptr with any other privatization. */
char* static_aliases_get_own_alias(void);

/* Returns the address at which any rank can access what the owner of `alias`, which may be nullptr, has at `address`.
 */
char* static_aliases_translate_address(char* alias, char* address);

#ifdef __cplusplus
}
#endif

#endif

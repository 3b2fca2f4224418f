/* Environment variables and arguments by which the smpi-leaks command configures the module. */
#ifndef SMPI_LEAKS_OPTIONS_ENVIRONMENT_H
#define SMPI_LEAKS_OPTIONS_ENVIRONMENT_H

/* Settings with the highest precedence, in the syntax of SMPI_LEAKS_OPTIONS. */
#define ENVIRONMENT_SETTINGS "SMPI_LEAKS_HANDOVER"

/* The entries that the command has added to LD_PRELOAD. */
#define ENVIRONMENT_PRELOADED "SMPI_LEAKS_PRELOADED"
#define PRELOAD_SEPARATORS " :"

/* The path of a file that the module deletes when it is loaded. If the file remains, the launcher knows that a wrapper
 * or a script prevented the loading. */
#define ENVIRONMENT_LOAD_MARKER "SMPI_LEAKS_RECEIPT"

/* The launcher's defaults, which have the lowest precedence. If it is set, the module also passes the program's
 * arguments unchanged, and gives each rank its own copy of the libraries that call MPI. */
#define ENVIRONMENT_LAUNCHER_DEFAULTS "SMPI_LEAKS_LAUNCHED"

/* A program that the compiler wrappers linked executes the command with this flag when it is run directly. The program
 * and its arguments follow, and none of them is parsed as a SimGrid option. */
#define DIRECT_START_FLAG "--started-directly"

/* A directory, followed by the command that repeats this run in it, with shell quoting. Set when the launcher's own
 * directory and command line would not repeat the run. */
#define ENVIRONMENT_REPLAY "SMPI_LEAKS_REPLAY"

/* The property that marks the disks of the launcher's generated platform. */
#define GENERATED_DISK_PROPERTY "smpi-leaks/generated"

/* Replaces the argument "--", which SimGrid's parser would remove. */
#define ENVIRONMENT_DOUBLE_DASH "--\001"

#endif

/* The GError domain of MPI-IO. The code of such an error is an MPI error class. */
#ifndef SMPI_LEAKS_IO_FILE_ERROR_H
#define SMPI_LEAKS_IO_FILE_ERROR_H

#include <glib.h>

#define FILE_ERROR g_quark_from_static_string("smpi-leaks-file")

#endif

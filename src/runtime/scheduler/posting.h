/* The scheduler's handlers for the calls that send, receive or enter a collective. */
#ifndef SMPI_LEAKS_SCHEDULER_POSTING_H
#define SMPI_LEAKS_SCHEDULER_POSTING_H

#include "runtime/scheduler/scheduled_call.h"

call_handler posting_handle_transfer, posting_handle_exchange, posting_handle_nonblocking_exchange,
    posting_handle_persistent, posting_handle_start, posting_handle_collective;

#endif

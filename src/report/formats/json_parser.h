/* Parses a JSON document of any size in bounded pieces. The caller iterates over the members of an object, and over the
 * arrays that can be long. For any other value the parser scans to its end while it counts the values inside, checks
 * that count and the available memory, and only then has jansson build the tree. After the first error every function
 * returns false or nullptr. */
#ifndef SMPI_LEAKS_FORMATS_JSON_PARSER_H
#define SMPI_LEAKS_FORMATS_JSON_PARSER_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* The maximum number of JSON values that one object may contain outside of the arrays that are iterated over. */
static constexpr size_t JSON_PARSER_MAX_VALUE_COUNT = 4'000'000;

struct json_parser {
  FILE* file;
  GChecksum* checksum; /* receives every byte that is read; not owned */
  char* error;         /* the first error, or nullptr */

  char* buffer;
  size_t capacity;
  size_t length;
  size_t position;        /* of the next byte in `buffer` */
  uint64_t buffer_offset; /* of `buffer` in the file */
  size_t unprobed_size;   /* the estimated size of the allocations since the last check of the available memory */
};

void json_parser_init(struct json_parser* parser, FILE* file, GChecksum* checksum);
void json_parser_destroy(struct json_parser* parser);

/* Consumes the punctuation before element `index` of an array, or the closing bracket, for which it returns false. */
bool json_parser_find_element(struct json_parser* parser, size_t index);

/* Called for each member whose value is an array. Returns true if it has consumed that array. */
typedef bool json_array_handler(void* context, const char* key);

/* Parses an object. An array that `handle_array`, which may be nullptr, consumes is empty in the result. */
json_t* json_parser_read_object(struct json_parser* parser, json_array_handler* handle_array, void* context);

/* Returns false unless only whitespace remains. */
bool json_parser_expect_end(struct json_parser* parser);

/* Stops the parser. Does nothing if it has already failed. */
[[gnu::format(printf, 2, 3)]] void json_parser_set_error(struct json_parser* parser, const char* format, ...);

#endif

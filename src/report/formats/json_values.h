/* JSON output that the JSON and SARIF writers share. */
#ifndef SMPI_LEAKS_FORMATS_JSON_VALUES_H
#define SMPI_LEAKS_FORMATS_JSON_VALUES_H

#include <glib.h>
#include <jansson.h>

/* Returns JSON null for nullptr. Invalid UTF-8 bytes become U+FFFD. */
json_t* json_encode_text(const char* text);

/* Like json_encode_text, and frees `text`. */
json_t* json_encode_owned_text(char* text);

/* Writes a document incrementally, so that only one finding at a time is in memory as a json_t tree. */
struct json_stream {
  FILE* file;
  int depth;
  bool needs_comma;
};

/* `key` is nullptr in an array; otherwise it must need no escaping. `value` is written on one line, and freed. */
void json_stream_write_value(struct json_stream* stream, const char* key, json_t* value);
void json_stream_begin_container(struct json_stream* stream, const char* key, char bracket);
void json_stream_end_container(struct json_stream* stream, char bracket);

#endif
